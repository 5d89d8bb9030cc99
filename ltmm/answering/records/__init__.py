"""Questions about lists of records: ledgers, exports and long-format data. `route` is the way in.

    The list      `ledger` says what its `columns` and its `timeline`s are for
    The words     `marking` gives each its `senses`, as the marks of a `legend`, or there is no answer
    The question  `phrasing` makes `conditions` of marks, and `reading` one of the `queries`
    The rows      each name is a `subject`, whose `measures` over a `selection` are a `summary`
    The answer    `valuer`, `evaluator` and `planner` hand those to the one executor; `doubts` make it unsure

Only `tally` may be imported for a report without records, since the others load pandas.
"""
