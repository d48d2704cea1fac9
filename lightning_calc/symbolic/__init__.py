"""Exact mathematics. Imports no torch."""
