"""The search for solutions, and the choice among them."""
