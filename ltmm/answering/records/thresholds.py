"""Thresholds as conditions: `over X1`, `between X1 and X2`, `below their N3`, `out of stock`."""

import re

from ltmm.answering.question import cues
from ltmm.answering.records.columns import AmountColumn
from ltmm.answering.records.conditions import Beyond
from ltmm.answering.records.derived import combined
from ltmm.answering.records.legend import dropping, marks
from ltmm.answering.records.patterns import COUNTING, IS_SHARE, NUMBER, SUPERLATIVE, number_of
from ltmm.answering.records.rewriting import Rewriter
from ltmm.answering.records.senses import TimeUnit
from ltmm.answering.records.subject import Unread
from ltmm.quantities.amounts import Amount
from ltmm.quantities.units import PERCENTAGES, Kind

_VALUE = r"(?:X\d+|\b\d+\b)"
_THRESHOLD = re.compile(
    r"(?:(?P<subject>N\d+) (?P<verb>(?:(?:of|is|was|are|were|that|be) )*))?"
    rf"(?:between (?P<low>{_VALUE}) and "
    rf"|(?P<word>at_least|at_most|exceed\w*|{cues.MORE.pattern}|{cues.LESS.pattern})(?: than)? )?"
    rf"(?P<value>{_VALUE})(?P<currency> X\d+)?(?P<plus> \+)?(?P<unit> [NS]\d+)?"
    r"(?: (?P<tail>or_more|or_less))?(?P<object> (?:(?:in|of) )?N\d+)?"
)
_OWN_LIMIT = re.compile(
    r"\b(?P<word>below|under|above|over|at_most|at_least)(?P<own> their| its)?(?: the)? (?P<mark>N\d+)"
)
_OTHER_COLUMN = re.compile(
    rf"\b(?P<first>N\d+)(?: is| was)? (?P<word>exceed\w*|{cues.MORE.pattern}|{cues.LESS.pattern})"
    r"(?: than)?(?: the)?(?: F\d+)? (?P<second>N\d+)"
)
_SPELT = re.compile(rf"\b(?P<word>than|at_least|at_most) (?P<count>{NUMBER})")
_HAVING = re.compile(r"\b(?:with|where|whose|had|have|has)\b")


class Thresholds(Rewriter):
    def _amount(self, token: str) -> Amount:
        return self.legend[token] if token[0] == "X" else Amount(token)

    def _days(self, named: list[AmountColumn]) -> AmountColumn:
        days = [one for one in self.ledger.amounts if one.unit.kind == Kind.DAYS or one.says("days")]
        fitting = [column for column in named if column in days] or days
        if len(fitting) != 1:
            raise Unread("the list has no one column of days")
        return fitting[0]

    def _column(self, match: re.Match[str], amount: Amount) -> tuple[AmountColumn | None, list[str]]:
        """The column that a threshold is of, and the marks around it that stay."""
        near = {place: match[place].split()[-1] for place in ("unit", "object", "subject") if match[place]}
        columns = self.legend.found(" ".join(near.values()), AmountColumn)
        if "unit" in near and self.legend[near["unit"]] == TimeUnit("day"):
            days = self._days(list(columns.values()))
            return days, [mark for mark, column in columns.items() if column is not days]
        for place, mark in near.items():
            column = columns.get(mark)
            if column is None or amount.percent != (column.unit.kind in PERCENTAGES):
                continue
            if not amount.currency or column.is_money or column.is_price:
                # `Orders with a discount over 10%` are orders, and `bonuses over $500` are bonuses.
                stays = place == "subject" and not _HAVING.search(self.text[: match.start()])
                return column, [other for other in near.values() if other != mark or stays]
        return None, list(near.values())

    def _sign(self, match: re.Match[str], amount: Amount) -> str | None:
        word, tail = match["word"], match["tail"]
        if word == "at_least" or tail == "or_more" or match["plus"]:
            return "≥"
        if word == "at_most" or tail or match["low"]:
            return "≤"
        if word:
            return "<" if cues.LESS.fullmatch(word) else ">"
        # A `3-bedroom house`.
        if (match["unit"] or "").startswith(" N") and re.match(r" [RV]\d", self.text[match.end() :]):
            return (
                "="
                if match["value"].isdigit() and not self.legend.said(match["unit"].strip()).endswith("s")
                else None
            )
        is_stated = re.search(r"\b(?:of|is|was|exactly) $", self.text[: match.start("value")])
        return "=" if is_stated and (match["subject"] or amount.currency) and not match["unit"] else None

    def _threshold(self, match: re.Match[str]) -> str:
        amount = self._amount(match["value"])
        sign = self._sign(match, amount)
        limits = {sign: amount} | ({"≥": self._amount(match["low"])} if match["low"] else {})
        beside = self._amount(match["currency"].strip()) if match["currency"] else Amount("")
        if sign is None or beside.digits or not all(limit.digits for limit in limits.values()):
            return match[0]
        currency = amount.currency or beside.currency
        column, kept = self._column(match, amount._replace(currency=currency))
        if match["subject"] in kept and IS_SHARE.search(self.text[: match.start()]):
            kept.append(match["verb"])
        for own, limit in limits.items():
            value = limit.times(limit.scale) / (100 if amount.percent else 1)
            threshold = Beyond(column, str(own), value, currency, amount.percent)
            kept.append(self.legend.mark(threshold, self.legend.said(match["value"])))
        # `More than 5% of pay` is a share.
        if amount.percent and not column and (match["object"] or "").startswith(" of "):
            return dropping(" ".join(kept), match["object"].split()[-1]) + match["object"]
        return " ".join(kept)

    def _currency_last(self, match: re.Match[str]) -> str:
        return match[0] if self._amount(match["currency"]).digits else f"{match['value']} {match['currency']}"

    def _own_limit(self, match: re.Match[str]) -> str:
        """`Below their reorder level` sets one column against another."""
        limit, ledger = self.legend[match["mark"]], self.ledger
        if not isinstance(limit, AmountColumn) or limit.says("budget"):
            return match[0]
        is_of_each = COUNTING.search(self.text) and len(marks(self.text, "N")) == 1
        if not (match["own"] or limit.says("threshold") or is_of_each):
            return match[0]
        held = ledger.quantity if limit.says("threshold") else ledger.owed or ledger.main
        if held is None or held is limit:
            raise Unread(f"the list does not say what is set against “{limit.name}”")
        sign = {"at_most": "≤", "at_least": "≥"}.get(
            match["word"], "<" if cues.LESS.search(match["word"]) else ">"
        )
        condition = self.legend.mark(Beyond(combined(held, "−", limit), sign, 0))
        # `Furthest over` and `how far over` ask for the gap.
        gap = combined(held, "−", limit) if sign in ">≥" else combined(limit, "−", held)
        is_for_the_gap = re.search(
            rf"(?:{SUPERLATIVE}|how far|by how much)(?: (?:is|was|V\d+))* $", self.text[: match.start()]
        )
        return f"{self.legend.mark(gap)} {condition}" if is_for_the_gap else condition

    def _other_column(self, match: re.Match[str]) -> str:
        """Where rows are counted, `a cost above the price` is said of each."""
        first, second = self.legend[match["first"]], self.legend[match["second"]]
        counting = COUNTING.search(self.text)
        if not (counting and marks(counting["run"], "RC") and not counting["more"]):
            return match[0]
        if not (isinstance(first, AmountColumn) and isinstance(second, AmountColumn)) or second.says(
            "budget"
        ):
            return match[0]
        sign = "<" if cues.LESS.search(match["word"]) else ">"
        return self.legend.mark(Beyond(combined(first, "−", second), sign, 0))

    def _held(self, match: re.Match[str]) -> str:
        quantity = self.ledger.quantity
        if not (quantity and quantity.says("stock")):
            raise Unread("the list has no quantities in stock")
        return self.legend.mark(Beyond(quantity, "≤" if match["word"] == "none" else ">", 0))

    def rewritten(self) -> str:
        self.rewrite(r"\b(?P<currency>X\d+) (?P<value>X\d+|\d+)\b", self._currency_last)
        self.rewrite(_SPELT, lambda match: f"{match['word']} {number_of(match['count'])}")
        self.rewrite(_THRESHOLD, self._threshold)
        self.rewrite(_OTHER_COLUMN, self._other_column)
        self.rewrite(_OWN_LIMIT, self._own_limit)
        self.rewrite(r"\b(?P<word>none|some)_held\b", self._held)
        return self.text
