"""Passages, embedded and searched through FAISS with SQLite FTS5 beside it."""
