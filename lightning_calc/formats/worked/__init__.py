"""Worked solutions: short sentences with calls, and a typed answer."""
