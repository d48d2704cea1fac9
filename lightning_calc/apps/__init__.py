"""What is built on a solver for people to use: the demo page."""
