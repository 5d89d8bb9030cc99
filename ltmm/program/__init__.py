"""FinQA's program language: its definition, executor, equivalence and grammar. No torch."""
