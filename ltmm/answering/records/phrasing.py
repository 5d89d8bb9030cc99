"""Runs of marks that make one condition: `over X1`, `excluding V2 and V3`, `before @p0`."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.question import cues
from ltmm.answering.question.timing import Timing
from ltmm.answering.records.columns import Amounts, Labels
from ltmm.answering.records.conditions import Beyond, During, OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.measures import combined, with_tax
from ltmm.answering.records.patterns import IS_SHARE, MOVES, NUMBER, SUPERLATIVE, number_of
from ltmm.answering.records.senses import Flow, Span
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import Timeline, Window, day_name
from ltmm.answering.records.windows import Almanac
from ltmm.answering.records.words import PAYING, key
from ltmm.quantities.amounts import Amount
from ltmm.quantities.periods import YEAR_TO_DATE
from ltmm.quantities.phrases import Phrase
from ltmm.quantities.units import PERCENTAGES, Kind

_PERIOD = r"(?:the )?@p(?P<period>\d+)"
_GROUPING = re.compile(
    rf"(?:\b(?:which|what|per|each|an?|by|every|many|single|average|any)|{SUPERLATIVE}(?: \w+)?) $"
)
_BOUND = re.compile(
    rf"(?P<earlier>@p\d+ )?\b(?P<word>before|after|since|until|through|thru|by|from|excluding)(?: in)? {_PERIOD}"
    r"(?P<onwards> onwards?\b| on$)?"
)
_VALUE = r"(?:X\d+|\d+\b)"
_THRESHOLD = re.compile(
    rf"(?:(?P<subject>N\d+) (?:(?:of|is|was|are|were|that|be) )*)?"
    rf"(?:between (?P<low>{_VALUE}) and |(?P<word>at_least|at_most|exceed\w*|{cues.MORE.pattern}|{cues.LESS.pattern})"
    rf"(?: than)? )?(?P<value>{_VALUE})(?P<currency> X\d+)?(?P<unit> [NS]\d+)?(?: (?P<tail>or_more|or_less|\+))?"
    r"(?P<object> (?:(?:in|of) )?N\d+)?"
)
_OWN_LIMIT = re.compile(r"\b(?P<word>below|under|above|over) (?:their|its) (?P<mark>N\d+)")
_EXCLUSION = re.compile(
    r"\b(?P<word>excluding|not|before|including|netting|after)(?: (?:the|any|all|in|for|from|to|been|be|yet|of|C\d+))*"
    r" (?P<marks>[VNF]\d+(?:(?: [CR]\d+)?(?: (?:,|and|or|the))+ V\d+)*)(?P<noun> ones)?"
)


class Phrasing:
    """Rewrites one marked text."""

    def __init__(self, text: str, legend: Legend, ledger: Ledger) -> None:
        self.text, self.legend, self.ledger = text, legend, ledger

    def _rewrite(self, pattern: re.Pattern[str] | str, by: Callable[[re.Match[str]], str] | str) -> None:
        self.text = " ".join(re.sub(pattern, by, self.text).split())

    @property
    def timeline(self) -> Timeline | None:
        """The one that the question names, or whose years are fiscal if the question's are."""
        senses = (self.legend[mark] for mark in re.findall(r"\bD\d+", self.text))
        named = {sense for sense in senses if isinstance(sense, Timeline)}
        if len(named) > 1:
            named.discard(self.ledger.timeline)
        if len(named) > 1:
            raise Unread("the question names more than one column of dates")
        is_paying = any(key(flow.word) in PAYING for flow in self.legend.found(self.text, Flow).values())
        paid = (one for one in self.ledger.timelines if one.says("paid") and is_paying)
        return next(chain(named, paid), self.ledger.timeline)

    def _almanac(self) -> Almanac:
        if (timeline := self.timeline) is None:
            raise NotFound("the list has no dates or periods")
        return Almanac(timeline)

    def _all_of(self, match: re.Match[str]) -> str:
        """`All four regions` chooses nothing, if there are four."""
        column = self.legend[match["mark"]]
        is_all = isinstance(column, Labels) and len(column.values) == number_of(match["count"])
        return f"all {match['mark']}" if is_all else match[0]

    def _link(self, match: re.Match[str]) -> str:
        """In `what share of costs came in Q4`, nothing comes in."""
        words = self.legend.said(match[0])
        return words if IS_SHARE.search(self.text) and re.fullmatch("c[ao]me in", words) else match[0]

    def _span(self, match: re.Match[str]) -> str:
        """`Year` groups rows in `which year`, and is a period's word in `last year`."""
        word, before, after = self.legend.said(match[0]), self.text[: match.start()], self.text[match.end() :]
        is_counted = re.search(rf"{_VALUE} $", before) and self.legend[match[0]] == Span("day")
        is_grouping = _GROUPING.search(before) and not re.match(" (?:ago|earlier|before)", after)
        return match[0] if word.endswith(("ly", "annual")) or is_grouping or is_counted else word

    def _quarter_of(self, match: re.Match[str]) -> str:
        """`Which quarter of 2024` is marked as one period."""
        phrase = self.legend.periods[int(match["period"])]
        if (
            phrase.length != 3
            or phrase.month
            or phrase.fiscal_month
            or not _GROUPING.search(self.text[: match.start()])
        ):
            return match[0]
        return f"{self.legend.mark(Span('quarter'), 'quarter')} in {self.legend.period(phrase._replace(length=None))}"

    def _recent(self, match: re.Match[str]) -> str:
        """`Last month` and `the last 30 days` end where the list does."""
        if match["period"]:
            phrase = self.legend.periods[int(match["period"])]
            if phrase._replace(start=0, end=0, length=None) != Phrase() or not phrase.length:
                return match[0]
            count, unit = phrase.length, "month"
        else:
            count, unit = number_of(match["count"] or "1"), self.legend.said(match["unit"]).removesuffix("s")
        timeline = self._almanac().timeline
        if unit == "month":
            last = timeline.last.item()
            return self.legend.period(
                Phrase(year=last.year, month=last.month, length=count if count > 1 else None)
            )
        if unit not in ("day", "week"):
            return match[0]
        last = np.nanmax(timeline.ends)
        first = last + 1 - count * (7 if unit == "week" else 1)
        return self.legend.mark(During(Window(first, last, f"{day_name(first)} to {day_name(last)}")))

    def _so_far(self, match: re.Match[str]) -> str:
        """`2025 so far` is the year to date, if that is the list's last year."""
        phrase, timeline = (
            self.legend.periods[int(match["period"] or match["later"])],
            self._almanac().timeline,
        )
        if not phrase.is_bare_year or phrase.year != timeline.period_at(timeline.latest, 12).year:
            return match[0]
        return f"{self.legend.period(phrase._replace(length=YEAR_TO_DATE))} {match['rest'] or ''}"

    def _with_years(self) -> None:
        """One year that is named holds for every month and quarter."""
        periods = self.legend.periods
        numbers = [int(n) for n in re.findall(r"@p(\d+)", self.text)]
        to_date = [n for n in numbers if periods[n].length == YEAR_TO_DATE and not periods[n].month]
        ends = [n for n in numbers if periods[n].month or periods[n].fiscal_month]
        if len(to_date) == len(ends) == 1 and len(numbers) == 2:
            whole = periods[to_date[0]].filled_from(periods[ends[0]])._replace(day=None)
            self._rewrite(rf"(?:\b(?:through|thru|to|until|as of|as at) )?@p{ends[0]}\b", " ")
            self._rewrite(rf"@p{to_date[0]}\b", self.legend.period(whole))
            return
        dated = [n for n in numbers if periods[n].year]
        if len({periods[n].year for n in dated}) != 1 or len(dated) == len(numbers):
            return
        lead = periods[dated[0]]
        for n in set(numbers) - set(dated):
            own = periods[n]
            is_year_before = n < dated[0] and (own.month or 0) > (lead.month or 12) and " to " in self.text
            filled = own._replace(year=(lead.year or 0) - is_year_before, fiscal=lead.fiscal)
            self._rewrite(rf"@p{n}\b", self.legend.period(filled))
        if lead.is_bare_year and not IS_SHARE.search(self.text) and "excluding" not in self.text:
            self._rewrite(rf"@p{dated[0]}\b", " ")

    def _as_of(self, match: re.Match[str]) -> str:
        phrase = self.legend.periods[int(match["period"])]
        is_instant = match["as"] or phrase.day
        return f"in {self.legend.period(phrase._replace(instant=True))}" if is_instant else match[0]

    def _bound(self, match: re.Match[str]) -> str:
        word = match["word"]
        is_range = match["earlier"] and word in ("until", "through", "thru", "by")
        is_base = word == "since" and MOVES.search(self.text)
        if is_range or is_base or (word == "from" and not match["onwards"]):
            return match[0]
        window = self._almanac().named(Timing((self.legend.periods[int(match["period"])],)))[0]
        assert window.last is not None
        first = window.last + 1 if window.first is None else window.first
        if word == "excluding":
            bound = During(window, is_negated=True)
        elif word == "before":
            bound = During(Window(None, first - 1, f"before {window.name}"))
        elif word == "after":
            bound = During(Window(window.last + 1, None, f"after {window.name}"))
        elif word in ("since", "from"):
            bound = During(Window(first, None, f"from {window.name} on"))
        else:
            bound = During(Window(None, window.last, f"up to and including {window.name}"))
        return f"{match['earlier'] or ''} {self.legend.mark(bound, word)}"

    def _amount(self, token: str) -> Amount:
        sense = self.legend[token] if token[0] == "X" else Amount(token)
        assert isinstance(sense, Amount)
        return sense

    def _compared_column(self, match: re.Match[str], amount: Amount) -> tuple[Amounts | None, str]:
        """The column that a threshold is of, and the marks around it that stay."""
        near = {name: match[name].split()[-1] for name in ("subject", "unit", "object") if match[name]}
        columns = {
            name: sense for name, mark in near.items() if isinstance(sense := self.legend[mark], Amounts)
        }
        if "unit" in near and self.legend[near["unit"]] == Span("day"):
            days = [one for one in self.ledger.amounts if one.unit.kind == Kind.DAYS or one.says("days")]
            named = [column for column in columns.values() if column in days] or days
            if len(named) != 1:
                raise Unread("the list has no one column of days")
            return named[0], " ".join(
                mark for name, mark in near.items() if columns.get(name, named[0]) not in days
            )
        fitting = (
            (name, column)
            for name in ("unit", "object", "subject")
            if (column := columns.get(name))
            and amount.percent == (column.unit.kind in PERCENTAGES)
            and not (amount.currency and not column.is_money and not column.says("price"))
        )
        used, column = next(fitting, ("", None))
        # `Orders with a discount over 10%` does not ask for the discount, but `bonuses over $500` asks for bonuses.
        is_attribute = used != "subject" or re.search(
            r"\b(?:with|where|whose|had|have|has)\b", self.text[: match.start()]
        )
        return column, " ".join(mark for name, mark in near.items() if name != used or not is_attribute)

    def _threshold(self, match: re.Match[str]) -> str:
        word, tail, amount = match["word"] or "", match["tail"], self._amount(match["value"])
        is_exact = re.search(r"\b(?:of|is|was|exactly) $", self.text[: match.start("value")])
        is_exact = is_exact and (match["subject"] or amount.currency) and not match["unit"]
        if not (word or tail or match["low"] or is_exact) or not amount.digits:
            return match[0]
        if not (word or tail or match["low"]):
            sign = "="
        elif word == "at_least" or tail in ("or_more", "+"):
            sign = "≥"
        elif word == "at_most" or tail or match["low"]:
            sign = "≤"
        else:
            sign = "<" if cues.LESS.fullmatch(word) else ">"
        currency = amount.currency or (
            self._amount(match["currency"].strip()).currency if match["currency"] else ""
        )
        column, kept = self._compared_column(match, amount._replace(currency=currency))
        limits = [(sign, amount), *([("≥", self._amount(match["low"]))] if match["low"] else [])]
        found = (
            Beyond(
                column,
                own,
                limit.times(limit.scale) / (100 if amount.percent else 1),
                currency,
                amount.percent,
            )
            for own, limit in limits
        )
        return " ".join([kept, *(self.legend.mark(one, self.legend.said(match["value"])) for one in found)])

    def _own_limit(self, match: re.Match[str]) -> str:
        """`Below their reorder level` sets one column against another."""
        limit, ledger = self.legend[match["mark"]], self.ledger
        if not isinstance(limit, Amounts) or limit.says("budget"):
            return match[0]
        held = ledger.quantity if limit.says("threshold") else ledger.amount_saying("owed")
        if held is None or held is limit:
            return match[0]
        return self.legend.mark(
            Beyond(combined(held, "−", limit), "<" if cues.LESS.search(match["word"]) else ">", 0)
        )

    def _held(self, match: re.Match[str]) -> str:
        quantity = self.ledger.quantity
        if not (quantity and quantity.says("stock")):
            raise Unread("the list has no quantities in stock")
        return self.legend.mark(Beyond(quantity, "≤" if match["word"] == "none" else ">", 0))

    def _whatever(self, match: re.Match[str]) -> str:
        """`Whatever the status` lets in what is otherwise left out."""
        column = self.legend[match["mark"]]
        if column not in self.ledger.statuses:
            return match[0].replace("whatever", "all")
        return self.legend.mark(OneOf(column, frozenset(range(len(column.values))), is_optional=True))

    def _lacking(self, match: re.Match[str]) -> str:
        """`With no campaign`, `with no discount`."""
        column = self.legend[match["mark"]]
        if isinstance(column, Labels) and (column.codes < 0).any():
            return self.legend.mark(OneOf(column, frozenset(range(len(column.values))), is_negated=True))
        if isinstance(column, Amounts) and match[0].startswith("lacking"):
            return self.legend.mark(Beyond(replace(column, values=np.nan_to_num(column.values)), "=", 0))
        return match[0]

    def _headcount(self, match: re.Match[str]) -> str:
        return f"count {match[0]}" if self.legend.said(match[0]) == "headcount" else match[0]

    def _exclusion(self, match: re.Match[str]) -> str:
        word, marks = match["word"], re.findall(r"[VNF]\d+", match["marks"])
        first = self.legend[marks[0]]
        if isinstance(first, Amounts) and first.says("tax") and word != "not":
            is_gross = word == "including" or (word == "after" and self.ledger.side == "out")
            return self.legend.mark(with_tax(self.ledger, first, is_gross), self.legend.said(marks[0]))
        if isinstance(first, Amounts | Flow):
            return f"minus {marks[0]}" if word == "excluding" and isinstance(first, Amounts) else match[0]
        senses = [sense for mark in marks if isinstance(sense := self.legend[mark], OneOf | Beyond | During)]
        if len(senses) < len(marks):
            return match[0]
        if word in ("excluding", "not", "before"):
            return " ".join(self.legend.mark(sense.negated(), self.legend.said(marks[0])) for sense in senses)
        reversals = self.ledger.reversals
        kept = [sense for sense in senses if isinstance(sense, OneOf)]
        are_reversals = reversals and all(
            one.column is reversals[0] and one.codes <= reversals[1] for one in kept
        )
        if len(kept) < len(senses) or not (word == "including" or are_reversals):
            return match[0]
        return " ".join(self.legend.mark(replace(sense, is_optional=True), word) for sense in kept)

    def rewritten(self) -> str:
        self._rewrite(cues.PHRASAL, " ")
        self._rewrite(r"(?<=\w)\b(?: -)? \( ?\)|[()\[\];=]", " ")
        self._rewrite(rf"\b(?:all|our|the) (?P<count>{NUMBER}) (?P<mark>C\d+)", self._all_of)
        self._rewrite(r"\bF\d+", self._link)
        self._rewrite(r"\bS\d+", self._span)
        self._rewrite(r"@p(?P<period>\d+)", self._quarter_of)
        self._rewrite(
            rf"\b(?:last|past|latest|this|current)(?: full)? (?:(?:(?P<count>{NUMBER}) )?"
            r"(?P<unit>months?|weeks?|days?|S\d+)\b|@p(?P<period>\d+))",
            self._recent,
        )
        self._rewrite(
            r"@p(?P<period>\d+)(?P<rest>.*) so_far|so_far (?:in|for) @p(?P<later>\d+)", self._so_far
        )
        self._with_years()
        self._rewrite(rf"\b(?:(?P<as>as of|as at)|at) {_PERIOD}", self._as_of)
        self._rewrite(_BOUND, self._bound)
        self._rewrite(_THRESHOLD, self._threshold)
        self._rewrite(r"\b(?P<word>none|some)_held\b", self._held)
        self._rewrite(r"\b(?:whatever|all|any|every)(?: the| their| its)? (?P<mark>C\d+)", self._whatever)
        self._rewrite(r"\b(?:lacking|excluding) (?P<mark>[CN]\d+)\b(?! V)", self._lacking)
        self._rewrite(_OWN_LIMIT, self._own_limit)
        self._rewrite(r"(?<!count )(?<!many )\bC\d+", self._headcount)
        self._rewrite(_EXCLUSION, self._exclusion)
        return self.text
