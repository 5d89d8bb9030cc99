"""Words of time that only a list gives a meaning: `before @p0`, `the last 30 days`, `which quarter`."""

import re
from itertools import chain

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.question.timing import MONTHS_OF, Timing
from ltmm.answering.records.columns import AmountColumn
from ltmm.answering.records.conditions import During, OneOf, undated
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import PERIOD, Legend, marks
from ltmm.answering.records.patterns import COUNTING, IS_SHARE, MOVES, NUMBER, SUPERLATIVE, number_of
from ltmm.answering.records.rewriting import Rewriter
from ltmm.answering.records.senses import Flow, Sense, TimeUnit
from ltmm.answering.records.stacking import stated_day
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import TimeColumn, Window, as_date, day_name, window_of
from ltmm.answering.records.windows import Almanac, is_within
from ltmm.answering.records.words import PAYING, key
from ltmm.quantities.periods import YEAR_TO_DATE
from ltmm.quantities.phrases import Phrase, phrases

_PERIOD = r"(?:the )?(?P<period>@p\d+)"
_GROUPING = re.compile(
    rf"(?:\b(?:which|what|per|each|an?|by|every|many|single|average|any)|{SUPERLATIVE}(?: \w+)?) $"
)
_RECENT = re.compile(
    r"\b(?:last|past|latest|this|current)(?: full)? "
    rf"(?:(?:(?P<count>{NUMBER}) )?(?P<unit>month|week|day)s?\b(?: of (?P<within>@p\d+))?|{_PERIOD})"
)
_CURRENT = re.compile(r"\b(?P<word>last|this|current|latest) (?:fiscal |financial )?(?P<unit>year|quarter)\b")
_SET_AGAINST = re.compile(
    r"(?:@p\d+|\b(?:than|versus|against|with|to|from|on|over|since|of|period|quarter|time)) $"
)
_SO_FAR = re.compile(r"(?P<period>@p\d+)(?P<rest>.*) so_far|so_far (?:in|for) (?P<later>@p\d+)")
_AS_OF = re.compile(rf"\b(?:(?P<as>as of|as at)|at) {_PERIOD}")
_BOUND = re.compile(
    r"\b(?P<word>before|after|since|until|through|thru|by|from|to|excluding)"
    r"(?: in| the (?:start|beginning) of)? "
    rf"{_PERIOD}(?P<onwards> onwards?\b| on$)?"
)
_OF_A_TIME = re.compile(r"@p\d|\b(?:S\d+|when|latest|earliest|last|first)\b")
_DAYS_IN = {"day": 1, "week": 7}


def timeline_of(text: str, legend: Legend, ledger: Ledger) -> TimeColumn | None:
    """The one that the question names. What was paid in a month goes by the date of payment."""
    named = set(legend.found(text, TimeColumn).values()) - {ledger.timeline}
    if len(named) > 1:
        raise Unread("the question names more than one column of dates")
    is_paying = any(key(flow.word) in PAYING for flow in legend.found(text, Flow).values())
    paid = (timeline for timeline in ledger.timelines if timeline.says("paid") and is_paying)
    # What has the status `Churned` goes by its `Churn date`.
    values = (one for one in legend.found(text, OneOf).values() if one.column in ledger.statuses)
    states = {key(one.column.values[code]) for one in values if not one.is_negated for code in one.codes}
    is_register = ledger.timeline and ledger.timeline.says("since")
    reached = (timeline for timeline in ledger.timelines if is_register and timeline.key[:1] in states)
    return next(chain(named, paid, reached), ledger.timeline)


class TimeWords(Rewriter):
    @property
    def _almanac(self) -> Almanac:
        return Almanac.of(timeline_of(self.text, self.legend, self.ledger))

    def _span(self, match: re.Match[str]) -> str:
        """`Year` groups rows in `which year`, and is a period's word in `last year`."""
        word, before, after = self.legend.said(match[0]), self.text[: match.start()], self.text[match.end() :]
        is_a_unit = self.legend[match[0]] == TimeUnit("day") and re.search(
            r"(?<!last )(?<!past )\bX?\d+ $", before
        )
        is_grouping = _GROUPING.search(before) and not re.match(" (?:ago|earlier|before)", after)
        return match[0] if word.endswith(("ly", "annual")) or is_grouping or is_a_unit else word

    def _quarter_of(self, match: re.Match[str]) -> str:
        """`Which quarter of 2024` is marked as one period."""
        phrase = self.legend[match[0]]
        is_any_quarter = phrase.length == 3 and not (phrase.month or phrase.fiscal_month)
        if not (is_any_quarter and _GROUPING.search(self.text[: match.start()])):
            return match[0]
        year = self.legend.period(phrase._replace(length=None))
        return f"{self.legend.mark(TimeUnit('quarter'), 'quarter')} in {year}"

    def _recent(self, match: re.Match[str]) -> str:
        """`Last month` and `the last 30 days` end where the list does, or the period that they are of."""
        count, unit = number_of(match["count"] or "1"), match["unit"]
        if match["period"]:
            phrase = self.legend[match["period"]]
            if not phrase.length or phrase._replace(start=0, end=0, length=None) != Phrase():
                return match[0]
            count, unit = phrase.length, "month"
        timeline, within = self._almanac.timeline, match["within"]
        last = self._almanac.named(Timing((self.legend[within],)))[0].last if within else None
        if unit == "month":
            end = as_date(last or timeline.latest)
            return self.legend.period(
                Phrase(year=end.year, month=end.month, length=count if count > 1 else None)
            )
        last = last or np.nanmax(timeline.ends)
        first = last + 1 - count * _DAYS_IN[unit]
        return self.legend.mark(During(Window(first, last, f"{day_name(first)} to {day_name(last)}")))

    def _week(self, match: re.Match[str]) -> str:
        """The seven days that start or end on a day."""
        phrase = self.legend[match["period"]]
        day = self._almanac.named(Timing((phrase,)))[0].last
        if not phrase.day or day is None:
            raise Unread("the question does not say on which day its week starts or ends")
        ends = map(as_date, (day - 6, day) if match["word"] == "to" else (day, day + 6))
        return " to ".join(
            self.legend.period(Phrase(year=one.year, month=one.month, day=one.day)) for one in ends
        )

    def _current(self, match: re.Match[str]) -> str:
        """`Last year` is a period of its own, unless another is set against it."""
        length, is_last = MONTHS_OF[match["unit"]], match["word"] == "last"
        if not self.ledger.timeline or (is_last and _SET_AGAINST.search(self.text[: match.start()])):
            return match[0]
        timing = Timing(length=length, months_back=length if is_last else 0, is_last_year=is_last)
        return self.legend.period(self._almanac.phrase_of(self._almanac.single(timing)[0]))

    def _overdue(self, match: re.Match[str]) -> str:
        """What is unpaid, and was due before the day that the question or the list's title names."""
        named = PERIOD.findall(self.text)
        days = [
            one
            for one in [*map(self.legend.__getitem__, named), *reversed(phrases(self.ledger.records.title))]
            if one.day
        ]
        timeline = self.ledger.timeline
        if not (days and timeline and len(named) < 2 and all(self.legend[mark].day for mark in named)):
            raise NotFound("neither the question nor the list says on which day the bills are overdue")
        day = Almanac(timeline).named(Timing((days[0],)))[0]
        if day.last is None or day.last < np.nanmax(timeline.ends):
            raise NotFound(f"the list does not say how this stood on {day.name}")
        due = next(one for one in self.ledger.timelines if one.says("due"))
        past = Window(None, day.last - 1, f"before {day.name}")
        coming = Window(day.last, None, f"from {day.name} on")
        senses: list[Sense] = [Flow("owed", "overdue"), due, During(coming if match["not"] else past)]
        return " ".join(self.legend.mark(sense) for sense in senses)

    def _so_far(self, match: re.Match[str]) -> str:
        """`2025 so far` is the year to date, if that is the list's last year."""
        phrase, timeline = self.legend[match["period"] or match["later"]], self._almanac.timeline
        if not phrase.is_bare_year or phrase.year != timeline.period_at(timeline.latest, 12).year:
            return match[0]
        return f"{self.legend.period(phrase._replace(length=YEAR_TO_DATE))} {match['rest'] or ''}"

    def _fiscal_year(self, match: re.Match[str]) -> str:
        """A list of twelve months from April is of a fiscal year, though it does not say so."""
        phrase, timeline = self.legend[match[0]], self.ledger.timeline
        if not (timeline and phrase.fiscal and phrase.is_bare_year and timeline.calendar.last_month == 12):
            return match[0]
        first, last = as_date(timeline.first), as_date(timeline.last)
        if not (phrase.year == last.year == first.year + 1 and last.month == first.month - 1):
            return match[0]
        return self.legend.period(Phrase(year=last.year, month=last.month, length=12))

    def _of_the_title(self, match: re.Match[str]) -> str:
        """A list without dates is all of the period that its title names."""
        records = self.ledger.records
        asked, stated = self.legend[match["period"]], phrases(records.title) or phrases(records.sheet)
        if not stated or any(one.day is None for one in stated[1:]) or any(map(phrases, records.units)):
            return match[0]
        parts = ("year", "month", "day", "fiscal_month", "length")
        fits = all(getattr(asked, part) in (None, getattr(stated[0], part)) for part in parts)
        return " " if fits and asked.is_bare_year == stated[0].is_bare_year else match[0]

    def _to_date(self) -> None:
        """`Year to date through March` is one period, and so is `LTM at Q2`."""
        found = {mark: self.legend[mark] for mark in PERIOD.findall(self.text)}
        to_date = [
            mark
            for mark, one in found.items()
            if (one.length == YEAR_TO_DATE or one.trailing) and not (one.month or one.fiscal_month)
        ]
        ends = [mark for mark, one in found.items() if one.month or one.fiscal_month]
        if len(to_date) == len(ends) == 1 and len(found) == 2:
            whole = found[to_date[0]].filled_from(found[ends[0]])._replace(day=None)
            self.rewrite(rf"(?:\b(?:through|thru|to|until|as of|as at|at) )?{ends[0]}\b", " ")
            self.rewrite(rf"{to_date[0]}\b", self.legend.period(whole))

    def _with_years(self) -> None:
        """One year that is named holds for every month and quarter."""
        found = {mark: self.legend[mark] for mark in PERIOD.findall(self.text)}
        dated = [mark for mark, phrase in found.items() if phrase.year]
        if len({found[mark].year for mark in dated}) != 1 or len(dated) == len(found):
            return
        lead = found[dated[0]]
        for mark, phrase in found.items():
            # `November to February 2025` starts in 2024.
            starts_a_range = re.search(rf"{mark} (?:to|through|-) {dated[0]}\b", self.text)
            is_year_before = bool(starts_a_range) and (phrase.month or 0) > (lead.month or 12)
            if mark not in dated:
                filled = phrase._replace(
                    year=lead.year - 1 if is_year_before else lead.year, fiscal=lead.fiscal
                )
                self.rewrite(rf"{mark}\b", self.legend.period(filled))
        if lead.is_bare_year and not (IS_SHARE.search(self.text) or "excluding" in self.text):
            self.rewrite(rf"{dated[0]}\b", " ")

    def _planned(self, match: re.Match[str]) -> str:
        """`December's budget` is the coming one, where `December's costs` are the last that there were."""
        phrase, almanac = self.legend[match[0]], self._almanac
        if phrase.year or phrase.day or not (phrase.month or phrase.fiscal_month):
            return match[0]
        timeline, window = almanac.timeline, almanac.named(Timing((phrase,)))[0]
        this_year = window_of(timeline.period_at(timeline.latest, 12), timeline.calendar)
        coming = almanac.earlier(window, -12)
        is_meant = timeline.covers(coming) and is_within(coming, this_year)
        return self.legend.period(almanac.phrase_of(coming)) if is_meant else match[0]

    def _is_only_planned(self) -> bool:
        scenario = self.ledger.scenario
        named = [one for one in self.legend.found(self.text, OneOf).values() if one.column is scenario]
        return bool(scenario and named) and not any(one.codes & one.column.meaning("actual") for one in named)

    def _own_year(self) -> None:
        """A register's depreciation is that of its own year, whenever an asset was bought."""
        columns = self.legend.found(self.text, AmountColumn).values()
        if marks(self.text, "D") or not any(column.says("accumulated") for column in columns):
            return
        self.rewrite(r"\b(?:this|the|current)(?: fiscal| financial)? year(?: end)?\b", " ")
        day = stated_day(self.ledger.records)
        for mark in PERIOD.findall(self.text) if day else []:
            window = self._almanac.named(Timing((self.legend[mark],)))[0]
            if window.last == day and (window.months == 12 or self.legend[mark].day):
                self.rewrite(rf"(?:\b(?:as of|as at) )?{mark}\b", " ")

    def _as_of(self, match: re.Match[str]) -> str:
        phrase = self.legend[match["period"]]
        is_instant = match["as"] or phrase.day
        return f"in {self.legend.period(phrase._replace(instant=True))}" if is_instant else match[0]

    def _bound(self, match: re.Match[str]) -> str:
        word = match["word"]
        follows_a_period = re.search(r"@p\d+ $", self.text[: match.start()])
        is_range = follows_a_period and word in ("until", "through", "thru", "by")
        is_base = word == "since" and MOVES.search(self.text)
        # `Sales to May` and `to the end of May` are those up to then.
        follows_a_measure = re.search(r"\b[NFR]\d+ $", self.text[: match.start()])
        is_an_end = (self.legend[match["period"]].instant or follows_a_measure) and not (
            MOVES.search(self.text) or re.search(r"\bcompare", self.text)
        )
        is_open = is_an_end and len(PERIOD.findall(self.text)) == 1
        if is_range or is_base or (word == "from" and not match["onwards"]) or (word == "to" and not is_open):
            return match[0]
        window = self._almanac.named(Timing((self.legend[match["period"]],)))[0]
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
        return self.legend.mark(bound, word)

    def _money_of(self, match: re.Match[str]) -> str:
        """`What is due in March?` is what is left to pay, and `what did we pay?` what was settled."""
        timeline = self.legend[match[0]]
        if marks(self.text, "NFR") or COUNTING.search(self.text) or re.search(r"\bwhen\b", self.text):
            return match[0]
        if timeline.says("due"):
            return f"{self.legend.mark(Flow('owed', 'due'))} {match[0]}"
        if timeline.says("paid") and self.ledger.side:
            return f"{self.legend.mark(Flow(self.ledger.side, 'paid', is_firm=False))} {match[0]}"
        return match[0]

    def _done(self, match: re.Match[str]) -> str:
        """With no period, `completed` and `not completed` say whether a row has such a date."""
        timeline: TimeColumn = self.legend[match["mark"]]
        is_dated = _OF_A_TIME.search(self.text) or self.legend.found(self.text, During)
        is_participle = self.legend.said(match["mark"]).endswith("ed")
        if self.ledger.settled is not timeline or is_dated or not is_participle:
            return match[0]
        return self.legend.mark(undated(timeline) if match["not"] else undated(timeline).negated())

    def rewritten(self) -> str:
        self.rewrite(r"\bS\d+", self._span)
        self.rewrite(PERIOD, self._quarter_of)
        self.rewrite(PERIOD, self._fiscal_year)
        is_undated = not self.ledger.timeline and all(one.is_sheet for one in self.ledger.twins)
        if is_undated and len(PERIOD.findall(self.text)) == 1 and not MOVES.search(self.text):
            self.rewrite(_PERIOD, self._of_the_title)
        if self.ledger.is_register and self.ledger.timeline:
            self._own_year()
        self.rewrite(rf"\bweek_(?P<word>to|from) (?:on )?{_PERIOD}", self._week)
        self.rewrite(_RECENT, self._recent)
        self.rewrite(_CURRENT, self._current)
        if "overdue" in self.text.split():
            self.rewrite(r"(?P<not>\bnot )?\boverdue\b", self._overdue)
            self.rewrite(PERIOD, " ")
        self.rewrite(_SO_FAR, self._so_far)
        self._to_date()
        self._with_years()
        if self._is_only_planned() and self.ledger.timeline:
            self.rewrite(PERIOD, self._planned)
        self.rewrite(r"\bD\d+", self._money_of)
        self.rewrite(r"(?P<not>\bnot (?:been |be )?)?\b(?P<mark>D\d+)", self._done)
        self.rewrite(_AS_OF, self._as_of)
        self.rewrite(_BOUND, self._bound)
        return self.text
