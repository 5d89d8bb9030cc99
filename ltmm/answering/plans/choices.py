"""Plans that set several things side by side: `which`, and `in how many years`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ltmm.answering.books.firsts import asks_for_the_first, meant_of
from ltmm.answering.books.judging import admits_a_tie, is_unwelcome, only_asks_which_side, with_its_account
from ltmm.answering.books.lists import lists_of
from ltmm.answering.books.quantifying import least_passing
from ltmm.answering.books.weekly import is_weekly, week_options
from ltmm.answering.books.words import INCOME
from ltmm.answering.calculation import CannotCalculate, apply, constant, figures
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.language.formula import Constant, FigureName, names, with_names
from ltmm.answering.language.words import NEUTRAL, stems, stems_of, tokens
from ltmm.answering.plans.evaluator import Evaluator
from ltmm.answering.plans.parts import likeliest_parts, names_line_items
from ltmm.answering.plans.plan import Found, NotFound, Plan, Support, flagged
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.question.marking import unjoined
from ltmm.answering.question.requests import CHANGES, ChoiceRequest, Count, Request
from ltmm.answering.question.timing import MONTHS_OF, Timing
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind

NamedOptions = dict[str, Callable[[], Found]]
_ORDINALS = ("First", "Second", "Third", "Fourth")
_SETS_TRIED = 4
# How much the finder's doubt about a set's figures counts, against the set's fit to the question.
_DOUBT_WEIGHT = 2
# A set whose fit is this close to the best one's is a rival.
_NEARLY = 0.75


class _Set(NamedTuple):
    """Things to choose from."""

    options: NamedOptions
    fit: float = 0.0
    support: Support = Support()


def _period_name(period: Period, company: Company) -> str:
    if period.length == 3 and period.month % 3 == 0:
        quarter = period.month // 3
        of_year = f" of {period.year}" if period.year else ""
        return f"{_ORDINALS[quarter - 1]} quarter{of_year} (Q{quarter})"
    return str(period.year) if period.length == 12 else company.calendar.name(period)


def _of_part(request: Request, name: str, dropped: Stems = frozenset()) -> Request:
    """The request for one part. In a share, the whole stays as it is."""
    if request.measure is None:
        return replace(request, measure=FigureName(tuple(tokens(name))))
    if isinstance(request.measure, FigureName) and not request.measure.tokens:
        return replace(request, measure=replace(request.measure, tokens=tuple(tokens(name))))
    first, part = next(names(request.measure), None), frozenset(stems_of(name)) - NEUTRAL

    def narrowed(one: FigureName) -> FigureName:
        is_whole = (
            one is not first and "share" in request.flags and not {"its", "own"}.intersection(one.tokens)
        )
        kept = tuple(token for token in one.tokens if not dropped.intersection(stems([token])))
        return one if is_whole else FigureName(kept, one.borrowed if one is not first else (), part)

    return replace(request, measure=with_names(request.measure, narrowed))


def _compared_periods(request: Request, length: int, company: Company, evaluator: Evaluator) -> list[Period]:
    """Those that the question names, or else all that the report shows."""
    diary, timing = evaluator.diary(request, company), request.timing
    named = next(iter(diary.clock.series(timing)), [])
    if company.book and not (named and named[0].length == length):
        # `Which quarter of 2025` is marked as one period, a quarter long.
        spans = (
            one if one.month or one.fiscal_month else one._replace(length=None) for one in timing.phrases
        )
        whole = replace(timing, phrases=tuple(one for one in spans if one.year or not one.is_bare_year))
        is_open = any(one.length == length for one in timing.phrases)
        timing = Timing() if length == 12 else whole if is_open else timing
        return evaluator.diary(replace(request, timing=timing), company).within(length)
    end = next(iter(diary.clock.single(replace(timing, length=length, count=0))), None)
    if named or not end:
        return named
    shown = diary.shown(end._replace(length=length))
    if length < 12 and timing.phrases:
        return [period for period in shown if period.year == end.year]
    return shown[1:] if request.operation in CHANGES else shown


def _periods(request: Request, length: int, company: Company, evaluator: Evaluator) -> NamedOptions:
    """A change is from a year earlier or, in a workbook, from the month or quarter before."""
    if company.book and is_weekly(request, company.book):
        return week_options(request, company.book, partial(evaluator.over, company, periods=[None]))
    periods = _compared_periods(request, length, company, evaluator)
    spans = {period: [period] for period in periods}
    if request.operation in CHANGES:
        is_yearly = not company.book or request.timing.months_back or "yoy" in evaluator.question.brief.core
        spans = {period: [period.earlier(12 if is_yearly else length), period] for period in periods}
        if company.book and spans:
            first = min(period for own in company.book.periods.values() for period in own)
            spans = {period: span for period, span in spans.items() if span[0][:2] >= first[:2]}
    return {
        _period_name(period, company): partial(evaluator.over, company, request, span)
        for period, span in spans.items()
    }


def _companies(request: Request, evaluator: Evaluator) -> NamedOptions:
    companies = evaluator.marks.companies
    whole = [number for number, company in enumerate(companies) if not company.is_a_file]
    numbers = request.companies if len(request.companies) > 1 else whole
    phrases = request.timing.phrases
    # In `Acme in 2023 or Bolt in 2024`, each has its own period.
    has_one_each = len(phrases) > 1 and len(phrases) == len(request.companies)
    is_paired = has_one_each and request.operation not in CHANGES
    timings = [Timing((phrase,)) for phrase in phrases] if is_paired else [request.timing] * len(numbers)
    return {
        companies[number].name: partial(
            evaluator.request, replace(request, companies=(number,), timing=timing)
        )
        for number, timing in zip(numbers, timings, strict=True)
    }


def _parts(choice: ChoiceRequest, company: Company, evaluator: Evaluator) -> Iterator[_Set]:
    request, sort = choice.request, frozenset(stems(unjoined(choice.options[0].split())))
    if request.measure is None and not names_line_items(sort):
        request = replace(request, measure=FigureName(("revenue",)))
    first = next(names(request.measure), FigureName(())) if request.measure else FigureName(())
    measure = next(
        (option.query for option in evaluator.resolver.options(first, evaluator.scope(company, request))),
        None,
    )
    for parts, fit, explained in likeliest_parts(company.indexes[0], sort, choice.count, measure)[
        :_SETS_TRIED
    ]:
        # The words that picked the set, as `subscription` does, need not stand with each of its parts.
        dropped = explained if measure and measure.term else frozenset()
        options: NamedOptions = {
            part: partial(evaluator.request, _of_part(request, part, dropped)) for part in parts
        }
        flags = ["a sort of part that the report lacks"] if sort - explained else []
        yield _Set(options, fit, flagged(*flags))


def _sets(choice: ChoiceRequest, evaluator: Evaluator) -> Iterator[_Set]:
    """Best first."""
    request = choice.request
    if request.measure is None and choice.among in ("companies", "periods"):
        request = replace(request, measure=FigureName(("revenue",)))
    first, *others = evaluator.marks.companies
    if choice.among == "companies" and first.book and not others:
        choice = replace(choice, among="parts", options=("company",))
    if choice.among == "companies":
        yield _Set(_companies(request, evaluator))
        return
    company = evaluator.companies(request)[0]
    if choice.among == "names":
        written = {" ".join(tokens(label)): label for label in sorted(company.indexes[0].labels)}
        spoken = [" ".join(unjoined(option.split())).removeprefix("the ") for option in choice.options]
        yield _Set(
            {written.get(name, name): partial(evaluator.request, _of_part(request, name)) for name in spoken}
        )
    elif choice.among == "periods":
        length, core = MONTHS_OF[choice.options[0]], evaluator.question.brief.core
        if company.book and core.startswith("when"):
            length = company.book.step
        yield _Set(_periods(request, length, company, evaluator))
    elif company.book:
        sort = frozenset(stems(unjoined(choice.options[0].split())))
        asked = (word for name in names(request.measure or FigureName(())) for word in unjoined(name.tokens))
        has_revenue = any(series.name & INCOME and not series.is_cost for series in company.book.series)
        usual = FigureName(("revenue",)) if has_revenue else None
        measure = frozenset(stems(asked))
        # The accounts are those of the part that is named.
        own = FigureName((), part=named[0]) if len(named := company.book.parts_named(measure)) == 1 else None
        for labels, are_accounts in lists_of(company.book, sort, measure):
            each = replace(request, measure=own if are_accounts else request.measure or usual)
            options: NamedOptions = {
                label: partial(evaluator.request, _of_part(each, label)) for label in labels
            }
            yield _Set(options, support=Support(explained=sort))
    else:
        yield from _parts(choice, company, evaluator)


def _joint_support(found: dict[str, Found], flag: str) -> Support:
    """One doubtful figure among many seldom changes the winner, so the typical probability counts."""
    typical = math.prod(one.support.weakest for one in found.values()) ** (1 / len(found))
    return replace(
        sum((one.support for one in found.values()), flagged(flag)), probabilities=(typical,), rivals=()
    )


def _as_judged(choice: ChoiceRequest, options: NamedOptions, evaluator: Evaluator) -> ChoiceRequest:
    """In a workbook, the worst month for a cost or for complaints is their highest."""
    request = choice.request
    judged = {"best", "worst"}.intersection(evaluator.question.brief.core.split())
    book = next((company.book for company in evaluator.marks.companies if company.book), None)
    if not (book and options) or len(judged) != 1 or request.variance or request.operation in CHANGES:
        return choice
    first = next(iter(options.values()))().quantities[0]
    return replace(choice, wants_largest="worst" in judged) if is_unwelcome(first, book) else choice


def ranked(choice: ChoiceRequest, options: NamedOptions, counts_zero: bool = False) -> Plan:
    """`counts_zero` is whether nothing is on the side that is asked for, as in `within budget`."""
    found = {name: attempt() for name, attempt in options.items()}
    compared = [(name, one.quantities[0]) for name, one in found.items()]
    compared.sort(key=lambda pair: pair[1].value, reverse=choice.wants_largest)
    if len({frozenset(figures(quantity)) for _, quantity in compared}) < max(len(compared), choice.rank, 2):
        raise NotFound("the report lists nothing to choose from")
    name, winner = compared[choice.rank - 1]
    for _, quantity in compared[1:]:
        apply("subtract", winner, quantity)  # Refuses units that cannot be compared.
    if len(level := [other for other, quantity in compared if quantity.value == winner.value]) > 1:
        raise NotFound(f"{' and '.join(level)} are level")
    moved = [
        name
        for name, quantity in compared
        if ((quantity.value > 0) == choice.wants_largest if quantity.value else counts_zero)
    ]
    if choice.only_one and len(moved) != 1:
        raise NotFound(f"{' and '.join(moved) or 'none'} did, of {', '.join(found)}")
    return Plan(winner, _joint_support(found, f"choice among {choice.among}"), None, name, compared)


def choose(choice: ChoiceRequest, evaluator: Evaluator) -> Plan:
    question, book = evaluator.question, evaluator.marks.companies[0].book
    if book:
        choice = with_its_account(choice, question.brief.core, book)
    if choice.request.variance and only_asks_which_side(question.brief.core):
        choice = replace(choice, only_one=True)
    scored: list[tuple[float, Plan]] = []
    failures: list[NotFound | CannotCalculate] = []
    for options, fit, support in _sets(choice, evaluator):
        if any(fit + _NEARLY < score for score, _ in scored):
            break
        try:
            plan = ranked(_as_judged(choice, options, evaluator), options, admits_a_tie(question.text))
        except (NotFound, CannotCalculate) as failure:
            failures.append(failure)
            continue
        flags = ["a better set failed"] if failures else []
        plan.support += support + flagged(*flags)
        scored.append((fit + _DOUBT_WEIGHT * math.log(plan.support.weakest), plan))
    if not scored:
        raise next(iter(failures), NotFound("the report lists nothing to choose from"))
    best_score, best = max(scored, key=lambda pair: pair[0])
    if any(
        score + _NEARLY > best_score and content(plan.name or "") != content(best.name or "")
        for score, plan in scored
    ):
        best.support += flagged("another set fits")
    return best


def _counted(reading: Count, evaluator: Evaluator) -> dict[str, Found]:
    """The measure for each part, or for each period."""
    if reading.parts:
        choice = ChoiceRequest(reading.request, "parts", wants_largest=True, options=(reading.parts,))
        best = choose(choice, evaluator)
        return {name: Found([quantity], best.support) for name, quantity in best.compared}
    company = evaluator.companies(reading.request)[0]
    # `When` names no length, and a plan may have longer periods than the actuals.
    is_open = evaluator.question.text.lower().startswith("when")
    lengths = [
        one for one in MONTHS_OF.values() if one == reading.length or (is_open and one > reading.length)
    ]
    runs = (_periods(reading.request, length, company, evaluator) for length in lengths)
    if not (options := next((run for run in runs if len(run) > 1), None)):
        raise NotFound("the report has this for no more than one period")
    return {name: attempt() for name, attempt in options.items()}


def count(reading: Count, evaluator: Evaluator) -> Plan:
    found = _counted(reading, evaluator)
    compared = [(name, one.quantities[0]) for name, one in found.items()]
    number, support = reading.threshold, _joint_support(found, "count of periods")
    # A table that states no scale may be in the one that the question has, if all is far below it otherwise.
    if number.scale > 1 and all(
        one.unit.scale == 1 and abs(one.value) < number.value / 100 for _, one in compared
    ):
        note = "The report states no scale, so its figures are taken to be in the question's."
        number, support = Constant(number.value / number.scale), support + Support(definitions=(note,))
    threshold = of_number(number)
    pairs = [(threshold, value) if reading.is_below else (value, threshold) for _, value in compared]
    text = evaluator.question.text if any(one.book for one in evaluator.marks.companies) else ""
    counts_a_tie = bool(reading.request.variance) and admits_a_tie(text)
    passes = [
        bool(apply("greater", first, second).value) or (counts_a_tie and first.value == second.value)
        for first, second in pairs
    ]
    if least := least_passing(text, passes):
        is_so = apply("greater", constant(sum(passes)), constant(least - 1))
        return Plan(is_so, support, compared=compared)
    if not asks_for_the_first(text):
        return Plan(constant(sum(passes), Kind.COUNT), support, compared=compared)
    if (position := meant_of(text, passes)) is None:
        raise NotFound(f"that is so in no period up to {compared[-1][0]}")
    name, value = compared[position]
    return Plan(value, support, None, name, compared)
