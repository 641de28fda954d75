"""Pasted text to typed records."""
