"""Solutions that are one line of equations, which the calculator solves once the model has written it."""
