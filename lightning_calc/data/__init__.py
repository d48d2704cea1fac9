"""Users' tables, the stored format and splits. Imports no torch."""
