"""What the tables of a workbook mean: their months, totals, scenarios and fiscal year."""
