"""A page about runs, made from their files. Imports no torch."""
