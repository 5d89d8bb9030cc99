"""One query's figures from a workbook, in the scenario that is asked for, and for all parts if none is."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from ltmm.answering.books.matching import EQUAL, SeriesFit, fits
from ltmm.answering.books.rolling import A_RATE, Incomplete, Nature, in_weeks, nature_of, rolled_up
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.summing import namesakes, summed, wants_all_costs
from ltmm.answering.books.wholes import are_alternatives, is_a_case, may_hold_the_others
from ltmm.answering.books.words import CHARGES, COSTS, EVERYDAY, INCOME, NO_BUSINESSES, SUBSETS, WHOLES
from ltmm.answering.calculation import Quantity, figures, total
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import content
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import stems
from ltmm.answering.plans.look_up import POSSIBLE, LookUp
from ltmm.answering.plans.plan import A_COST, A_LEVEL, FROM_A_BOOK, TIED, Found, NotFound, Support, flagged
from ltmm.answering.question import cues
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Sentence

_BASE_CASE = content("base")
_OPERATIONS = frozenset(stems(cues.WORDS))
# A series whose penalty is this close is a rival. Up to the second, it may serve for weeks.
_NEAR, _FAR = 0.5, 1.0
_SUM_OF_PARTS, _PERIOD_NOT_OVER = 0.9, 0.4
_NEAREST = 3
# Among so many parts, two share a figure by chance.
_MANY_PARTS = 5


class BookLookUp(LookUp):
    def __init__(self, company: Company, finder: Finder, book: Book) -> None:
        super().__init__(company, finder)
        self.book = book
        self._fits: dict[Query, list[SeriesFit]] = {}

    def fits(self, query: Query) -> list[SeriesFit]:
        """The series that the query may mean, best first."""
        if query not in self._fits:
            known = self.finder.row_names.get(query.term.name, {}) if query.term else {}
            self._fits[query] = [fit for fit in fits(query, self.book, known) if fit.probability >= POSSIBLE]
        return self._fits[query]

    def _is_a_projection(self, series: Series, period: Period | None) -> bool:
        """Whether the period is after the actuals' last year, in a plan with cases or of several years."""
        last = max((one.year for one in self.book.periods.get(Scenario.ACTUAL, ())), default=0)
        years = {one.year for one in series.figures.get(Scenario.BUDGET, ()) if one and one.year > last}
        has_cases = any(map(is_a_case, self.book.parts))
        return bool(period and period.year in years and (has_cases or len(years) > 1))

    def _scenarios(self, query: Query, series: Series, period: Period | None) -> list[Scenario]:
        """A year's budget never stands in for actuals, unless there are none at all."""
        plans: list[Scenario] = [
            one for one in (Scenario.FORECAST, Scenario.BUDGET) if one in self.book.scenarios
        ]
        if query.scenario:
            # A workbook's only plan may be called by either name.
            return plans if len(plans) == 1 and query.scenario != Scenario.ACTUAL else [query.scenario]
        if Scenario.ACTUAL not in self.book.scenarios and plans:
            return plans
        forecast = [Scenario.FORECAST] if Scenario.FORECAST in series.figures else []
        budget = [Scenario.BUDGET] if self._is_a_projection(series, period) else []
        return [Scenario.ACTUAL, *forecast, *budget]

    def _value(self, query: Query, series: Series, period: Period | None) -> Found:
        scenarios = self._scenarios(query, series, period)
        if query.scenario == Scenario.ACTUAL and series.has_unlike_actuals:
            raise NotFound("no figure")
        if query.weeks:
            # A forecast starts from the actuals.
            before = [Scenario.ACTUAL] if scenarios == [Scenario.FORECAST] else []
            return Found([in_weeks(series, [*scenarios, *before], query.weeks, self.book)])
        if period is None or not any(period for own in series.figures.values() for period in own):
            own = next(filter(None, map(series.figures.get, scenarios)), {})
            if None in own or (own and period is None):
                figure = own.get(None) or own[max(filter(None, own))]
                return Found([series.quantity(figure)], flagged("undated"))
            raise NotFound("no figure")
        targets = list(series.figures.get(Scenario.BUDGET, {}).items())
        if scenarios == [Scenario.BUDGET] and len(targets) == 1 and nature_of(series) is Nature.RATE:
            # A rate's one target holds for every month of its year.
            span, target = targets[0]
            if not span or span == Period(period.year):
                return Found([series.quantity(target)])
        unfinished = None
        for scenario in scenarios:
            try:
                quantity = rolled_up(series, scenario, period, self.book, query.at_end)
                flags = [] if scenario == scenarios[0] else ["a forecast, unasked"]
                return Found([quantity], flagged(*flags))
            except NotFound as error:
                failure = error
                unfinished = unfinished or (error.covered if isinstance(error, Incomplete) else None)
        if unfinished is None:
            raise failure
        calendar = self.company.calendar
        note = f"Of {calendar.name(period)}, there are figures only for {calendar.name(unfinished)}."
        support = Support((_PERIOD_NOT_OVER,), frozenset([TIED, "the period is not over"]), (note,))
        return Found([rolled_up(series, scenarios[0], unfinished, self.book)], support)

    def _from(self, query: Query, found: list[SeriesFit], periods: Sequence[Period | None]) -> Found:
        best = found[0]
        addends, how = summed(query, found, self.book)
        if len(addends) > 1 and any(nature_of(series) is Nature.RATE for series in addends):
            raise NotFound(f"{best.series.label} is a rate, which cannot be added up")
        values = [[self._value(query, series, period) for series in addends] for period in periods]
        quantities = [total([one.quantities[0] for one in own]) for own in values]
        rivals = self._rivals(query, found, addends, periods[-1], quantities[-1])
        flags = {
            FROM_A_BOOK: True,
            A_COST: best.series.is_unwelcome,
            A_RATE: nature_of(best.series) is Nature.RATE,
            A_LEVEL: nature_of(best.series) is Nature.LEVEL,
            how: bool(how),
            "row says more": bool(best.extra) and not how,
            "loose word missing": bool(query.loose - best.explained),
            "no term": query.term is None,
            "assumed to add up": nature_of(best.series) is None and bool(quantities[-1].operator),
            TIED: any(fit.penalty - best.penalty < EQUAL for fit, _ in rivals)
            or len(self._unknown_words(query, best)) > 1
            or (not how and (len(namesakes(found)) > 1 or bool(best.extra & SUBSETS)))
            or (not how and self._is_only_some_costs(query, best))
            or (how.startswith("all parts") and self._may_count_twice(addends)),
        }
        support = Support(
            (max(best.probability, _SUM_OF_PARTS) if how else best.probability,),
            frozenset(flag for flag in flags if flags[flag]),
            rivals=tuple(next(figures(quantity)) for _, quantity in rivals),
            explained=best.explained,
            terms=frozenset([query.term.name] if query.term else []),
        )
        return Found(quantities, sum((one.support for own in values for one in own), support))

    def _unknown_words(self, query: Query, best: SeriesFit) -> set[str]:
        """Those that were taken for idle, and may name an account that the workbook lacks."""
        known = EVERYDAY | _OPERATIONS | best.explained | self.company.indexes[0].own_words
        unknown = {word for word in query.hints - known if word.isalpha() and word not in self.book.by_word}
        return set() if query.term else unknown

    def _is_another_account(self, query: Query, best: SeriesFit) -> bool:
        """`Training costs` are not all the costs, and `how many hours` is no amount of money."""
        is_general = best.series.is_total and query.words - best.series.part_words <= COSTS | INCOME | CHARGES
        is_miscounted = query.kind is Kind.COUNT and best.series.line.first.unit.kind is Kind.MONEY
        is_unlike = is_miscounted or (is_general and query.hints.isdisjoint(WHOLES))
        return is_unlike and bool(self._unknown_words(query, best))

    def _is_only_some_costs(self, query: Query, best: SeriesFit) -> bool:
        """Whether all the costs were asked for, and the workbook has them in several totals."""
        if not wants_all_costs(query, best):
            return False
        totals = (one for one in self.book.series if one.is_total and one.is_cost)
        return any(one.part == best.series.part and one.name != best.series.name for one in totals)

    def _may_count_twice(self, parts: list[Series]) -> bool:
        """Whether they may hold their own group, or be versions of one business."""
        names = {series.part for series in parts}
        if any(content(name) & NO_BUSINESSES for name in names):
            return True
        sizes: dict[object, dict[str, float]] = defaultdict(dict)
        for series in self.book.series:
            if series.part in names and nature_of(series) is not Nature.RATE:
                for period, figure in next(iter(series.figures.values())).items():
                    sizes[series.name, period][series.part] = figure.value
        has_a_group = bool(sizes) and all(may_hold_the_others(list(own.values())) for own in sizes.values())
        return has_a_group or (len(parts) < _MANY_PARTS and are_alternatives(list(sizes.values())))

    def _rivals(
        self, query: Query, found: list[SeriesFit], used: list[Series], period: Period | None, value: Quantity
    ) -> list[tuple[SeriesFit, Quantity]]:
        rivals = []
        for fit in found[: len(used) + _NEAREST]:
            if fit.series not in used and fit.penalty - found[0].penalty < _NEAR and len(used) == 1:
                with suppress(NotFound):
                    rivals.append((fit, self._value(query, fit.series, period).quantities[0]))
        return [(fit, quantity) for fit, quantity in rivals if quantity.value != value.value]

    def find(self, query: Query, periods: Sequence[Period | None], what: str) -> Found:
        found = self.fits(query._replace(beside=frozenset()))
        if found and self._is_another_account(query, found[0]):
            raise NotFound(f"{what} was not found", self.nearest(query))
        if query.weeks:  # The monthly accounts may have the same name.
            found = [
                fit for fit in found if fit.series.weeks and fit.penalty - found[0].penalty < _FAR
            ] or found
        if not found:
            in_prose = super().find(query, periods, what)
            items = (one.item for own in in_prose.quantities for one in figures(own))
            if all(isinstance(item, Sentence) and not item.heading for item in items):
                return in_prose
            raise NotFound(f"{what} was not found", self.nearest(query))
        # A summary sheet may have the same account for other periods.
        for start, fit in enumerate(found[: 2 * _NEAREST]):
            is_same = fit.series.part == found[0].series.part or (
                not found[0].series.part and fit.series.part_words >= _BASE_CASE
            )
            if fit.penalty - found[0].penalty < _NEAR and is_same:
                with suppress(NotFound):
                    return self._from(query, found[start:], periods)
        asked = f"{query.scenario.lower()} " if query.scenario else ""
        when = " and ".join(self.company.calendar.name(period) for period in periods if period)
        when = when or " to ".join(dict.fromkeys(map(str, query.weeks[:1] + query.weeks[-1:])))
        nearest = [
            max(own.values(), key=lambda one: one.period or Period(0))
            for own in found[0].series.figures.values()
            if own
        ]
        for_when = f" for {when}" if when else ""
        raise NotFound(f"{what} has no {asked}figure{for_when}", nearest[:_NEAREST])
