"""The periods of the months, quarters and totals along one side of a table."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from ltmm.quantities.amounts import SUM_TOLERANCE
from ltmm.quantities.periods import Calendar, Period, Periods
from ltmm.quantities.phrases import Phrase
from ltmm.reports.books.labels import Reach, SheetLabel

Values = Sequence[Sequence[float | None]]
"""For each label, its figures along the table's other side."""
_SAMPLED = 12
# Each total is tried against all the months, so a very long table leaves its later totals undated.
_MOST_TERMS = 200_000


def finest_length(labels: list[SheetLabel]) -> int | None:
    """1 for months and 3 for quarters. None if the labels name no parts of a year."""
    lengths = (label.length for label in labels if label.phrase and not label.has_date)
    return min((length for length in lengths if length and length < 12), default=None)


def period_of(phrase: Phrase, calendar: Calendar) -> Period:
    """A month's name stands for that month. The year is 0 if the phrase has none."""
    _, _, year, month, length = calendar.mention(phrase)
    if length is None:
        length = 1 if phrase.month else 12
    return Period(year or 0, month or 12, length if length >= 0 else month or 12)


def _offsets(months: list[int], keys: list[Hashable]) -> list[int]:
    """Months from the first. A series that comes again, as a budget does after the actuals, starts again."""
    steps = [(later - earlier) % 12 for earlier, later in pairwise(months) if later != earlier]
    direction = -1 if 2 * sum(step > 6 for step in steps) > len(steps) else 1
    offsets: list[int] = []
    first_seen: dict[int, int] = {}
    last_of: dict[Hashable, int] = {}
    for month, key in zip(months, keys, strict=True):
        if key not in last_of and month in first_seen:
            offset = first_seen[month]
        else:
            last = last_of.get(key, offsets[-1] if offsets else 0)
            offset = last + direction * (direction * (month - months[0] - last) % 12)
        offsets.append(offset)
        last_of[key] = offset
        first_seen.setdefault(month, offset)
    return offsets


def _in_years(labels: list[SheetLabel], calendar: Calendar, anchor: Phrase | None) -> list[Period]:
    """Labels that follow each other, in the years that one of them or the anchor gives."""
    own = [period_of(label.phrase or Phrase(), calendar) for label in labels]
    keys: list[Hashable] = [
        (label.series, label.scenario, label.reach, label.months_back) for label in labels
    ]
    offsets = _offsets([period.month for period in own], keys)
    known = next((n for n, period in enumerate(own) if period.year), None)
    if known is not None:
        year = own[known].year
    elif not anchor:
        return own
    elif anchor.month:
        # A title names the month that the table ends with, or the year that it lies in.
        end = period_of(anchor, calendar)
        known = max(range(len(own)), key=lambda n: (own[n].month == end.month, offsets[n]))
        year = end.year
    else:
        known = offsets.index(min(offsets))
        first = labels[known].phrase or Phrase()
        year = period_of(first._replace(year=anchor.year, fiscal=anchor.fiscal), calendar).year
    base = own[known]._replace(year=year)
    return [
        period if period.year else base.earlier(offsets[known] - offset)._replace(length=period.length)
        for period, offset in zip(own, offsets, strict=True)
    ]


def _date_parts(
    labels: list[SheetLabel], parts: list[int], calendar: Calendar, anchor: Phrase | None
) -> Periods:
    own_year = next((label.year for label in labels if label.year and not label.months_back), None)
    bands: dict[Phrase | None, list[int]] = {}
    for n in parts:
        bands.setdefault(labels[n].year, []).append(n)
    periods: Periods = [None] * len(labels)
    for band, members in bands.items():
        found = _in_years([labels[n] for n in members], calendar, band or anchor or own_year)
        for n, period in zip(members, found, strict=True):
            periods[n] = period
    return periods


def _summed_run(total: int, run: list[int], values: Values) -> list[int]:
    """The first labels of a run that add up to a total in most places. Empty if none do."""
    places = [place for place, value in enumerate(values[total]) if value][:_SAMPLED]
    sums = dict.fromkeys(places, 0.0)
    best, most = 0, 0
    for count, n in enumerate(run, 1):
        agreeing = 0
        for place in places:
            sums[place] += values[n][place] or 0.0
            wanted = values[total][place] or 0.0
            agreeing += abs(sums[place] - wanted) <= SUM_TOLERANCE * abs(wanted)
        if agreeing > most:
            best, most = count, agreeing
    return run[:best] if 3 * most >= len(places) else []


class Timeline:
    """The periods of labels of which some are months or quarters."""

    def __init__(
        self, labels: list[SheetLabel], values: Values, calendar: Calendar, anchor: Phrase | None
    ) -> None:
        self.labels, self.values, self.calendar = labels, values, calendar
        finest = finest_length(labels)
        self.parts = [n for n, label in enumerate(labels) if label.length == finest and not label.has_date]
        """The positions of the months, or of the quarters if there are none."""
        self.periods = _date_parts(labels, self.parts, calendar, anchor)
        self._ends = {n: period for n in self.parts if (period := self.periods[n])}
        self.covered: dict[int, list[int]] = {}
        """For each total, the positions of the parts that it covers."""
        most_totals = _MOST_TERMS // len(self.parts)
        for n, label in enumerate(labels):
            if n in self._ends:
                self.periods[n] = self._to_date(label, self._ends[n])
            elif (label.length or label.reach) and not label.has_date and len(self.covered) < most_totals:
                self.periods[n] = self._summary(n)

    @staticmethod
    def _to_date(label: SheetLabel, period: Period) -> Period:
        return period._replace(length=period.month) if label.reach is Reach.YEAR_TO_DATE else period

    def _series(self, total: int) -> list[int]:
        """The parts that a total may be of, in the order of time."""
        label = self.labels[total]
        run = [n for n in self.parts if self.labels[n].reach is not Reach.YEAR_TO_DATE] or self.parts
        for field in "series", "months_back", "scenario":
            run = [n for n in run if getattr(self.labels[n], field) == getattr(label, field)] or run
        return sorted(run, key=lambda n: self._ends[n])

    def _named(self, total: int) -> Period:
        """The quarter or year that a total names, or else the year that it stands beside."""
        label = self.labels[total]
        named = period_of(label.phrase or Phrase(), self.calendar)
        beside = max((n for n in self.parts if n < total), default=self.parts[0])
        year = named.year or (label.year and label.year.year) or self._ends[beside].year
        return named._replace(year=year)

    def _summary(self, total: int) -> Period:
        label, named, run = self.labels[total], self._named(total), self._series(total)
        inside = [n for n in run if 0 <= named.months_after(self._ends[n]) < named.length]
        if label.reach is Reach.TOTAL and not label.length:
            return self._total(total, run, inside)
        summed = _summed_run(total, inside, self.values)
        self.covered[total] = summed or inside
        if label.phrase:
            return self._to_date(label, named)
        if label.reach in (Reach.YEAR_TO_DATE, Reach.QUARTER_TO_DATE, Reach.MONTH):
            end = self._ends[(summed or self._filled(inside or run))[-1]]._replace(year=named.year)
            return reaching(end, label.reach)
        # A year's column that adds up only the months so far is the year to date.
        month = self._ends[summed[-1]].month if summed else 12
        is_running = summed and not any(any(self.values[n]) for n in inside[len(summed) :])
        return Period(named.year, month, month) if is_running else named

    def _filled(self, run: list[int]) -> list[int]:
        """Without the parts at its end that have no figures yet."""
        last = max((i for i, n in enumerate(run) if any(self.values[n])), default=len(run) - 1)
        return run[: last + 1]

    def _total(self, total: int, run: list[int], inside: list[int]) -> Period:
        """A bare `Total` is of all the parts, of those since the total before it, or of its year."""
        before = max((n for n in self.covered if n < total), default=-1)
        candidates = [run, [n for n in run if before < n < total], inside]
        sums = (_summed_run(total, candidate, self.values) for candidate in candidates)
        covered = self.covered[total] = max(sums, key=len) or self._filled(run)
        first, last = self._ends[covered[0]], self._ends[covered[-1]]
        months = last.months_after(first) + first.length
        return last._replace(length=months)


def reaching(period: Period, reach: Reach | None) -> Period:
    """The span that a column such as `YTD` covers in a table for a period."""
    match reach:
        case Reach.YEAR_TO_DATE:
            return period._replace(length=period.month)
        case Reach.QUARTER_TO_DATE:
            return period._replace(length=(period.month - 1) % 3 + 1)
        case Reach.YEAR:
            return Period(period.year)
        case Reach.MONTH:
            return period._replace(length=1)
    return period
