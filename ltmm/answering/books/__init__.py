"""Answering from workbooks: accounts by month, scenario and entity."""
