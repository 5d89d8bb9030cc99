"""Marked text that is rewritten pattern by pattern."""

import re
from collections.abc import Callable

from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import Legend


class Rewriter:
    def __init__(self, text: str, legend: Legend, ledger: Ledger) -> None:
        self.text, self.legend, self.ledger = text, legend, ledger

    def rewrite(self, pattern: re.Pattern[str] | str, by: Callable[[re.Match[str]], str] | str) -> None:
        self.text = " ".join(re.sub(pattern, by, self.text).split())
