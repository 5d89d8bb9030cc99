"""Lists whose rows are each one record, as against statements, whose rows are line items.

    finding   where a list stands in a sheet, from a sample of its rows
    kinds     whether a column holds dates, amounts or text
    days      dates in their usual spellings
    reading   the list as a DataFrame, from its `rows` that are records and its typed `columns`
    measures  the unit of each column of amounts
    months    a column for each month as a row for each

Only `finding`, `kinds` and `days` do without pandas, so that a file without records never loads it.
"""
