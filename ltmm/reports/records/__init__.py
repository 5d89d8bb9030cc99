"""Lists whose rows are each one record, as against statements, whose rows are line items.

    finding   where a list stands in a sheet, from a sample of its rows
    kinds     whether a column holds dates, amounts or text
    days      dates in their usual spellings
    reading   the list as a DataFrame, from its `rows` that are records and its typed `columns`

Only `reading`, `rows` and `columns` import pandas, so a file without records never loads it.
"""
