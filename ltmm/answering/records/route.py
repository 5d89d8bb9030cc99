"""From a question to the plans that a report's lists of records have for it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from weakref import WeakKeyDictionary

from ltmm.answering.calculation import CannotCalculate
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import stem, tokens
from ltmm.answering.plans.plan import TIED, NotFound, Support
from ltmm.answering.question.instructions import Instructions
from ltmm.answering.question.marking import Marks
from ltmm.answering.question.requests import RequestReader
from ltmm.answering.records.aggregates import Aggregates
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.doubts import check_dates, doubts
from ltmm.answering.records.evaluator import ListEvaluator
from ltmm.answering.records.following import Follower
from ltmm.answering.records.joining import JoinedLedger, joined
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.marking import Marked, Marker, markings
from ltmm.answering.records.periods import timeline_of
from ltmm.answering.records.phrasing import Phrasing
from ltmm.answering.records.planner import ListPlanner
from ltmm.answering.records.reading import QueryReader
from ltmm.answering.records.requesting import Requester
from ltmm.answering.records.senses import Lexicon
from ltmm.answering.records.sentences import pieces_of
from ltmm.answering.records.stacking import stacked
from ltmm.answering.records.subject import Unknown, Unread
from ltmm.answering.records.tally import WHOLE_LIST, RecordsPlan
from ltmm.answering.records.valuer import Valuer
from ltmm.answering.records.words import holds, key, paraphrased
from ltmm.quantities.amounts import Amount
from ltmm.reports.figures import Report, Table

# A reading that counts for this much of the best one is its rival.
_NEARLY = 0.9
# Below the first weight a reading is unsure, and below the second it is not tried.
_UNLIKELY, _FAR_FETCHED = 0.5, 0.2
# What a reading counts for if it names a column and does nothing with it, or if no row fits it.
_IDLE_COLUMN, _NO_ROWS = 0.75, 0.6
# What each word of a list's title that the question has counts for, against another list.
_NAMED = 2
# What a list counts for against another if it can only give an unsure answer.
_DOUBTFUL = 0.8
_OF_ROWS = "records: of single rows"
_SEQUENTIAL = re.compile(r"\b(?:mom|qoq|sequential(?:ly)?)\b|\b(?:the )?prior month\b")


@dataclass(frozen=True)
class RecordsContext:
    """How a question was understood, for one that follows it up."""

    ledger: Ledger
    text: str
    legend: Legend
    winner: OneOf | None = None


@dataclass
class Outcome:
    """What one reading of a question came to."""

    weight: float
    context: RecordsContext | None = None
    plan: RecordsPlan | None = None
    failure: NotFound | CannotCalculate | None = None


@dataclass
class RecordsVerdict:
    plans: list[RecordsPlan] = field(default_factory=list)
    failure: NotFound | CannotCalculate | None = None
    context: RecordsContext | None = None
    is_understood: bool = False
    """Whether a list explains every word, even if it has no answer."""
    claimed: frozenset[Table] = frozenset()
    """Tables that are these lists again. Read as statements, they would give one row for the sum of many."""


class _ListReader:
    """Reads one question against one list."""

    def __init__(self, lexicon: Lexicon, common: frozenset[str], earlier: RecordsContext | None) -> None:
        self.lexicon, self.ledger, self.common = lexicon, lexicon.ledger, common
        self.earlier = earlier if earlier and earlier.ledger is self.ledger else None
        self.legend = self.earlier.legend.copy() if self.earlier else Legend()

    def _completed(self, text: str) -> str:
        if self.earlier is None:
            return text
        follower = Follower(self.earlier.text, self.earlier.winner, self.legend, self.ledger)
        return " ".join((follower.completed(text) or text).split())

    def _outcome(self, text: str, marked: Marked, flags: set[str]) -> Outcome:
        """Raises Unread, NotFound or CannotCalculate."""
        legend, ledger = self.legend, self.ledger
        timeline = timeline_of(text, legend, ledger)
        wants_money = any(amount.currency for amount in legend.found(text, Amount).values())
        reader = RequestReader(
            Marks([], self.lexicon.glossary, self.common, legend.periods), wants_money=wants_money
        )
        query = QueryReader(Requester(Aggregates(legend, ledger), reader), timeline).query(
            _SEQUENTIAL.sub("change", text)
        )
        valuer = Valuer(self.lexicon, timeline)
        evaluator = ListEvaluator(valuer, legend, bool(_SEQUENTIAL.search(text)), "yoy" in text)
        planner = ListPlanner(evaluator)
        plan = planner.plan(query)
        summaries = list(valuer.summaries.values())
        check_dates(text, ledger.own(summaries) if isinstance(ledger, JoinedLedger) else summaries)

        is_idle = any(set(one.mentions) - {value.column for value in one.chosen} for one in planner.subjects)
        is_empty = not any(summary.selection.undated.any() for summary in summaries)
        is_narrowed = any(one.conditions or one.aggregate or one.noun for one in planner.subjects)
        holding = {
            "from records": True,
            f"records: {type(query).__name__.lower()}": True,
            "records: an idle column": is_idle,
            "records: no rows": is_empty,
            _OF_ROWS: any(one.noun or one.has_a_threshold for one in planner.subjects),
            WHOLE_LIST: not (is_narrowed or plan.name),
        }
        flags = flags | {flag for flag, holds in holding.items() if holds}
        notes = [*evaluator.notes, *(note for summary in summaries for note in summary.measured.notes)]
        support = Support(flags=frozenset(flags), definitions=tuple(valuer.definitions))
        found = RecordsPlan(
            plan.result, support, name=plan.name, compared=plan.compared, notes=list(dict.fromkeys(notes))
        )
        for doubt in (*marked.doubts, *sorted(evaluator.doubts), *doubts(text, legend, summaries)):
            found.doubt(doubt)
        weight = marked.weight * (_IDLE_COLUMN if is_idle else 1) * (_NO_ROWS if is_empty else 1)
        return Outcome(weight, RecordsContext(ledger, text, legend, planner.winner), found)

    def outcomes(self, text: str) -> list[Outcome]:
        """Those that make sense, best first, as it is worded or else in other words. Raises Unread."""
        try:
            return self._as_worded(text)
        except Unread:
            for other, guessed in paraphrased(text):
                with suppress(Unread):
                    found = self._as_worded(other)
                    for plan in filter(None, (one.plan for one in found if guessed)):
                        plan.doubt(f"the sense of “{guessed}” is a guess")
                    return found
            raise

    def _as_worded(self, text: str) -> list[Outcome]:
        pieces = pieces_of(text, Marker(self.lexicon, self.legend, self.common))
        if unknown := [piece.words for piece in pieces if not piece.options]:
            raise Unknown(unknown)
        flags = {"records: a word passed over" for piece in pieces if piece.options[0].is_passed_over}
        found: list[Outcome] = []
        unread: list[Unread] = []
        for marked in markings(pieces, self.legend):
            if marked.weight < max([_FAR_FETCHED, *(one.weight * _NEARLY for one in found)]):
                break
            context = None
            try:
                own = Phrasing(Instructions().take_from(marked.text), self.legend, self.ledger).rewritten()
                context = RecordsContext(self.ledger, self._completed(own), self.legend)
                follows = set() if context.text == own else {"records: follow-up"}
                found.append(self._outcome(context.text, marked, flags | follows))
            except Unread as failure:
                unread.append(failure)
            except (NotFound, CannotCalculate) as failure:
                found.append(Outcome(marked.weight, context, failure=failure))
        if not found:
            raise unread[0]
        return found


_KNOWN: WeakKeyDictionary[Report, dict[Glossary, list[Lexicon]]] = WeakKeyDictionary()


def _lexicons(report: Report, glossary: Glossary) -> list[Lexicon]:
    """Made once for as long as the report is kept."""
    known = _KNOWN.setdefault(report, {})
    if glossary not in known:
        ledgers = [Ledger(records, glossary) for records in stacked(report.records)]
        known[glossary] = [Lexicon(one, glossary) for one in (*ledgers, *filter(None, map(joined, ledgers)))]
    return known[glossary]


def _named(ledger: Ledger, others: list[Ledger], text: str) -> int:
    """How many of the question's words are in this list's title, and not in all the others'."""
    common = set.intersection(*(set(other.title) for other in others))
    return len({stem(token) for token in tokens(text)} & set(ledger.title) - common)


def _shown(plan: RecordsPlan) -> tuple[object, str]:
    """Equal numbers in two currencies are two answers."""
    return plan.printed, "" if plan.name else plan.result.unit.currency


def _verdict(
    lexicons: list[Lexicon], text: str, common: frozenset[str], earlier: RecordsContext | None
) -> RecordsVerdict:
    outcomes: list[Outcome] = []
    unread: list[NotFound] = []
    for lexicon in lexicons:
        try:
            found = _ListReader(lexicon, common, earlier).outcomes(text)
        except NotFound as failure:
            unread.append(failure)
            continue
        is_followed_up = bool(earlier and earlier.ledger is lexicon.ledger)
        times_named = _named(lexicon.ledger, [one.ledger for one in lexicons], text)
        factor: float = _NAMED ** (times_named + 1 if is_followed_up else times_named)
        if len(lexicons) > 1 and all(one.plan and TIED in one.plan.support.flags for one in found):
            factor *= _DOUBTFUL
        outcomes += (replace(one, weight=one.weight * factor) for one in found)
    if not outcomes:
        return RecordsVerdict(
            failure=min(unread, key=lambda one: len(one.words) if isinstance(one, Unknown) else 0)
        )
    outcomes.sort(key=lambda one: (-one.weight, one.plan is None))
    rivals = [one for one in outcomes if one.weight >= _NEARLY * outcomes[0].weight]
    best = next((one for one in rivals if one.plan), outcomes[0])
    if best.plan is None:
        return RecordsVerdict(failure=best.failure, context=best.context, is_understood=True)
    for rival in rivals:
        if rival.plan and _shown(rival.plan) != _shown(best.plan):
            best.plan.rival(rival.plan)
    if best.weight < _UNLIKELY:
        best.plan.doubt("some words are taken in a less usual sense")
    return RecordsVerdict([best.plan], context=best.context, is_understood=True)


def _outranked(verdict: RecordsVerdict, report: Report) -> list[Table]:
    """A workbook's other sheets have no single invoices, and no name that only its list has."""
    tables = [table for table in report.tables if table.is_sheet]
    if not (verdict.plans and verdict.context) or verdict.plans[0].yields_to_a_statement:
        return []
    plan, winner = verdict.plans[0], verdict.context.winner
    names = (name for one in tables for name in (one.sheet, *one.header, *(row.name for row in one.rows)))
    is_only_listed = winner and plan.name and not any(holds(key(name), key(plan.name)) for name in names)
    return tables if _OF_ROWS in plan.support.flags or is_only_listed else []


def ask_records(
    report: Report, text: str, glossary: Glossary, common: frozenset[str], earlier: RecordsContext | None
) -> RecordsVerdict:
    """`common` are the words that are no misspellings."""
    wider = [one for one in _lexicons(report, glossary) if isinstance(one.ledger, JoinedLedger)]
    lexicons = [one for one in _lexicons(report, glossary) if one not in wider]
    verdict = _verdict(lexicons, text, common, earlier)
    if wider and not verdict.is_understood and (other := _verdict(wider, text, common, earlier)).plans:
        verdict = other
    knows_the_words = not isinstance(verdict.failure, Unknown)
    claimed = (one.ledger.twins if verdict.plans else one.ledger.claimed(knows_the_words) for one in lexicons)
    return replace(verdict, claimed=frozenset(chain(*claimed, _outranked(verdict, report))))
