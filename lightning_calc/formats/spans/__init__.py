"""Calls whose arguments are spans of the question, which a model writes by pointing."""
