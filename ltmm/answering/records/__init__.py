"""Questions about lists of records: ledgers, exports and long-format data."""
