"""Questions about lists of records: ledgers, exports and long-format data. `route` is the way in.

    The list      `stacking`, `unpivoting` and `joining` shape it; `ledger` says what the `columns` and each
                  `timeline` are for, with `dating`, `names`, `ageing` and `derived`, by `words.yaml`
    The words     `sentences` and `marking` give each its `senses`, weighed by its `neighbours`, as the
                  marks of a `legend`. A word without any leaves no answer
    The question  `phrasing`, `periods` and `thresholds` make `conditions` of marks, `following` completes a
                  follow-up, and `reading`, with `aggregates`, `rates`, `choosing` and `requesting`,
                  one of the `queries`
    The rows      each name is a `subject`, whose `measures` over a `selection` in `windows` are a `summary`
    The answer    `valuer`, `evaluator`, `groups` and `planner` hand those to the one executor, as the figures
                  of `tally`; `doubts` make it unsure

Only `tally` may be imported for a report without records, since the others load pandas.
"""
