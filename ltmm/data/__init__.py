"""Examples, their facts, and the files that they come from. No torch."""
