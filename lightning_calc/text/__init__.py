"""Problems and their tokens. Imports no torch."""
