"""Scores and the tables that show them. No torch."""
