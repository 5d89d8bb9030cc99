"""Amounts, units and periods, each defined once. No torch."""
