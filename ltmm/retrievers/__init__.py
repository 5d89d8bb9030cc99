"""Models that score each fact of a page for a question."""
