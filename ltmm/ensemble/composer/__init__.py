"""Programs without a generator: a likely shape, filled with likely operands, for the reranker to judge."""
