"""Joining the members: stacker, vote, reranker and blend, and a saved run as one predictor."""
