"""Several models that answer as one: their answers are pooled, scored by each of them, and ranked."""
