"""Data set generators. Run `python -m data_gen --help`."""
