"""Model-written worked solutions, which `tutor` learns from."""
