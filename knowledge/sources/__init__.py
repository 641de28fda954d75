"""Readers of outside formats, which fill the store with documents."""

from knowledge.sources.refresh import SourceReport, refresh_sources

__all__ = ["SourceReport", "refresh_sources"]
