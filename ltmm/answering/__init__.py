"""Answering questions about a report: find the page, run the model, check its program, show the working."""
