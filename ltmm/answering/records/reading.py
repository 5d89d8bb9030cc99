"""What a marked question asks of a list."""

import re
from dataclasses import replace

from ltmm.answering.language.formula import Constant
from ltmm.answering.language.glossary import Term
from ltmm.answering.question import cues
from ltmm.answering.question.requests import Comparison
from ltmm.answering.records.choosing import LISTED, WhichReader
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import Beyond
from ltmm.answering.records.legend import dropping, marks
from ltmm.answering.records.patterns import COMPARES, COUNTING, MOVES, RANKING
from ltmm.answering.records.queries import Census, Equality, Existence, ListQuery
from ltmm.answering.records.requesting import Requester
from ltmm.answering.records.senses import TimeUnit
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import TimeColumn
from ltmm.quantities.amounts import Amount

_YES_OR_NO = re.compile(r"(?:^(?:and |so |ok )?|^[^,]* , )(?:is|are|was|were|did|does|has|have|had|do)\b")
_FOR_A_NAME = re.compile(r"(?:\w+ )?(?:which|who|whose|when|where)\b")
_ANY_OR_ALL = re.compile(
    r"\w+(?: there)? (?P<how>any|all|every|each)(?: of)?(?: the| our)?(?: single)? "
    r"(?P<some>(?:V\d+ )?[CS]\d+)"
)
_SIGN = re.compile(r"\b(?:positive|negative)\b")
_EQUAL = re.compile(r"\b(?:equal|match|agree)s?(?: to| with)?\b|\bthe same as\b")
# The executor's comparison is strict, so `at least` starts just below its number.
_HAIR = {"≥": -1e-9, "≤": 1e-9}


class QueryReader:
    def __init__(self, requester: Requester, timeline: TimeColumn | None) -> None:
        self.requester, self.aggregates = requester, requester.aggregates
        self.legend, self.which = self.aggregates.legend, WhichReader(requester, timeline)

    def _is_of_rows(self, text: str, threshold: str) -> bool:
        """In `an invoice over $5,000`, the threshold is for each row, and not for their sum."""
        before = marks(text.partition(threshold)[0])
        follows_a_noun = before and self.aggregates.is_kind_of_row(before[-1])
        is_a_total = re.search(r"\btotal\w*|\bcount\b", text)
        return bool((follows_a_noun and not is_a_total) or re.search(r"\b(?:any|single|ever)\b", text))

    def _measure(self, text: str, mark: str, threshold: Beyond) -> str:
        """What stands for a threshold once it is taken out: `more than five invoices` are counted."""
        following = text.partition(f"{mark} ")[2].partition(" ")[0]
        if threshold.column:
            return self.legend.mark(threshold.column)
        is_count = marks(following) and self.aggregates.counts_rows(following) and not threshold.currency
        return self.aggregates.mark("count") if is_count else ""

    def _census(self, text: str) -> Census | None:
        """`How many customers spent over $10,000?`"""
        counting, thresholds = COUNTING.search(text), self.legend.found(text, Beyond)
        head = self.aggregates.head(counting["run"]) if counting else ""
        sign = _SIGN.search(text)
        is_signed = sign or self.aggregates.has_a_sign(text)
        is_of_a_term = bool(self.legend.found(text, Term))
        if not (counting and head) or (head[0] == "R" and not (is_signed or is_of_a_term)):
            return None
        group = self.aggregates.group(head)
        is_per_row = (isinstance(group, Labels) and group.is_unique) or any(
            self._is_of_rows(text, mark) or (one.column and one.column.is_rate)
            for mark, one in thresholds.items()
        )
        rest = dropping(text.replace(counting[0], counting["run"]), head, "positive", "negative")
        if is_signed:
            above = "≥" if self.aggregates.admits_a_tie(text) else ">"
            limit = Beyond(None, "<" if sign and sign[0] == "negative" else above, 0)
            return Census(self.requester.request(rest), group, (limit,))
        has_days = any(column.says("days") for column in self.aggregates.ledger.amounts)
        if head[0] == "S" and marks(rest) and not (thresholds or (has_days and group == TimeUnit("day"))):
            if cues.AVERAGE.search(rest):
                raise Unread("the list does not say how long anything takes")
            return Census(self.requester.request(rest), group, (Beyond(None, "≠", 0),))
        if not thresholds or (is_per_row and not is_of_a_term):
            return None
        for mark, threshold in thresholds.items():
            rest = re.sub(rf"\b{mark}\b", self._measure(text, mark, threshold), rest)
        request = self.requester.request(self.requester.with_amount(rest))
        return Census(request, group, tuple(thresholds.values()))

    def _above(self, text: str, mark: str, threshold: Beyond) -> Comparison:
        """`Did we spend more than $20,000?`"""
        currency = self.legend.mark(Amount("", currency=threshold.currency)) if threshold.currency else ""
        is_share = threshold.is_percent and re.search(rf"\b{mark} of\b", text)
        stand_in = "as a percent" if is_share else f"{self._measure(text, mark, threshold)} {currency}"
        rest = re.sub(rf"\b{mark}\b", stand_in, text)
        is_a_rate = threshold.is_percent and MOVES.search(text)
        request = self.requester.request(f"{rest} in percent" if is_a_rate else rest)
        limit = threshold.value + _HAIR.get(threshold.sign, 0) * max(abs(threshold.value), 1)
        falls = bool(cues.FALL.search(text))
        number = Constant(-limit if falls else limit, threshold.is_percent)
        return Comparison("greater", request, number, (threshold.sign in "<≤") != falls)

    def _yes_or_no(self, text: str) -> ListQuery | None:
        thresholds = list(self.legend.found(text, Beyond).items())
        # `Did any customer spend over $10,000?` is of each one's total.
        if (some := _ANY_OR_ALL.match(text)) and (
            census := self._census(f"how many {some['some']} had{text[some.end() :]}")
        ):
            return Existence(census) if some["how"] == "any" else replace(census, asks_if_all=True)
        if len(thresholds) == 1 and not self._is_of_rows(text, thresholds[0][0]):
            return self._above(text, *thresholds[0])
        # `Did it rise or fall?` and `was it over or under budget?` are answered by the amount.
        is_two_way = any("versus" in self.legend.said(mark) for mark in marks(text, "A"))
        if is_two_way or (
            cues.CHANGE.search(text) and not (cues.RISE.search(text) or cues.FALL.search(text))
        ):
            return self.requester.request(text)
        if self.aggregates.has_a_sign(text):
            limit = _HAIR["≥"] if self.aggregates.admits_a_tie(text) else 0
            return Comparison("greater", self.requester.request(text), Constant(limit))
        if _EQUAL.search(text):
            difference = self.requester.difference(_EQUAL.sub("more than", text))
            return Equality(difference) if difference else None
        if RANKING.search(text) and " than " not in text:
            return self.which.claim(text)
        if COMPARES.search(text) or MOVES.search(text):
            return self.requester.yes_or_no(text)
        if self.aggregates.ledger.metric or self.aggregates.ledger.scenario:
            return None  # Such a list has a row for everything.
        return Existence(self.requester.request(f"{text} {self.aggregates.mark('count')}"))

    def query(self, text: str) -> ListQuery:
        """Raises Unread."""
        text = self.aggregates.against_a_budget(text)
        if _YES_OR_NO.match(text) and not cues.ASKS.search(text) and not LISTED.search(text):
            if query := self._yes_or_no(text):
                return query
            raise Unread("the question does not say what is to be compared")
        found = (
            self._census(text) or self.which.spread(text) or self.which.which(text) or self.which.best(text)
        )
        if not found and _FOR_A_NAME.match(text):
            raise Unread("the question does not say what is to be chosen from")
        return found or self.requester.difference(text) or self.requester.request(text)
