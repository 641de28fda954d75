"""Generators of the files that the project derives from its own code and data."""
