"""From a question to the plans that a report's lists of records have for it."""

import re
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from ltmm.answering.calculation import CannotCalculate
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import stem, tokens
from ltmm.answering.plans.plan import NotFound, Plan, Support
from ltmm.answering.question.instructions import Instructions
from ltmm.answering.question.marking import SENTENCE_END, Marks
from ltmm.answering.question.requests import RequestReader
from ltmm.answering.records.aggregates import Aggregates
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.context import Piece
from ltmm.answering.records.evaluator import Evaluator
from ltmm.answering.records.following import Follower
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.marking import Marked, Marker, markings
from ltmm.answering.records.phrasing import Phrasing
from ltmm.answering.records.planner import Planner
from ltmm.answering.records.reading import QueryReader
from ltmm.answering.records.requesting import Requester
from ltmm.answering.records.senses import Lexicon
from ltmm.answering.records.stacking import stacked
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.tally import RecordsPlan
from ltmm.reports.figures import Report, Table

# A reading that counts for this much of the best one is its rival. Below the last, it is not tried.
_NEARLY, _UNLIKELY, _FAR_FETCHED = 0.9, 0.5, 0.2
# What a reading counts for if it names a column and does nothing with it, or if no row fits it.
_IDLE_COLUMN, _NO_ROWS = 0.75, 0.6
_ASKING = re.compile(r"\?$|^(?:what|how|which|who|give|tell|show|calculate|compute|sum|add|count|total|find)\b", re.IGNORECASE)
_RESTRICTING = re.compile(r"\b(?:excluding|not|only|just|including|netting|use|using|assume|treat)\b")
_SEQUENTIAL = re.compile(r"\b(?:mom|qoq|sequential(?:ly)?)\b|\b(?:the )?prior month\b")


@dataclass(frozen=True)
class Context:
    """How a question was understood, for one that follows it up."""

    ledger: Ledger
    text: str
    legend: Legend
    winner: OneOf | None = None


@dataclass
class Outcome:
    """What one reading of a question came to."""

    weight: float
    context: Context | None = None
    plan: RecordsPlan | None = None
    failure: NotFound | CannotCalculate | None = None


@dataclass
class Verdict:
    plans: list[Plan] = field(default_factory=list)
    failure: NotFound | CannotCalculate | None = None
    context: Context | None = None
    is_understood: bool = False
    """Whether a list explains every word, even if it has no answer."""
    claimed: frozenset[Table] = frozenset()
    """Tables that are these lists again. Read as statements, they would give one row for the sum of many."""


class _Reader:
    """Reads one question against one list."""

    def __init__(self, lexicon: Lexicon, common: frozenset[str], earlier: Context | None) -> None:
        self.lexicon, self.ledger, self.common = lexicon, lexicon.ledger, common
        self.earlier = earlier if earlier and earlier.ledger is self.ledger else None
        self.legend = self.earlier.legend.copy() if self.earlier else Legend()
        self.flags: set[str] = set()

    def _pieces(self, text: str) -> list[Piece]:
        """A sentence that names nothing in the list, and restricts nothing, only sets the scene."""
        sentences = [sentence.strip() for sentence in SENTENCE_END.split(text) if sentence.strip()]
        asking = [sentence for sentence in sentences if _ASKING.search(sentence)] or sentences[-1:]
        found: list[Piece] = []
        for sentence in sorted(sentences, key=lambda sentence: sentence not in asking):
            pieces = Marker(self.lexicon, self.legend, self.common).pieces(sentence)
            firsts = [piece.options[0].sense for piece in pieces if piece.options]
            words = " ".join(sense for sense in firsts if isinstance(sense, str))
            is_unknown = [piece for piece in pieces if not piece.options]
            is_scene = sentence not in asking and not _RESTRICTING.search(words) and is_unknown
            if is_scene:
                self.flags.add("has background")
                kept = [piece for piece in pieces if piece.words[0] == "@" or piece.options and isinstance(piece.options[0].sense, OneOf) and piece.words not in sentence]
                has_period = any(piece.words[0] == "@" for piece in found)
                found += [piece._replace(options=[option._replace(doubt=f"a period or a name is taken from the background") for option in piece.options]) for piece in kept if not (has_period and piece.words[0] == "@")]
            else:
                found += pieces
        return found

    def _outcome(self, marked: Marked) -> Outcome:
        legend, ledger = self.legend, self.ledger
        instructions = Instructions()
        text = Phrasing(instructions.take_from(marked.text), legend, ledger).rewritten()
        flags = set(self.flags)
        if self.earlier and (whole := Follower(self.earlier.text, self.earlier.winner, legend, ledger).completed(text)):
            text = " ".join(whole.split())
            flags.add("records: follow-up")
        context = Context(ledger, text, legend)
        timeline = Phrasing(text, legend, ledger).timeline
        is_sequential = bool(_SEQUENTIAL.search(text))
        marks = Marks([], self.lexicon.glossary, self.common, legend.periods)
        wants_money = any(getattr(legend[mark], "currency", "") for mark in re.findall(r"\bX\d+", text))
        reader = QueryReader(Requester(Aggregates(legend, ledger), RequestReader(marks, wants_money=wants_money)), timeline)
        evaluator = Evaluator(self.lexicon, legend, timeline, is_sequential, "yoy" in text)
        planner = Planner(evaluator)
        try:
            query = reader.query(_SEQUENTIAL.sub("change", text))
            plan = planner.plan(query)
        except Unread:
            raise
        except (NotFound, CannotCalculate) as failure:
            return Outcome(marked.weight, context, failure=failure)
        summaries = evaluator.summaries.values()
        doubts = [*marked.doubts, *evaluator.doubts, *(one for summary in summaries for one in summary.measured.doubts)]
        notes = [*evaluator.notes, *(note for summary in summaries for note in summary.measured.notes)]
        is_idle = any(column not in {one.column for one in subject.chosen} for subject in planner.subjects for column in subject.mentions)
        is_empty = not any(summary.selection.undated.any() for summary in summaries)
        is_dated = any(summary.when for summary in summaries)
        if is_dated and timeline and timeline.says("since") and not re.search(r"\bD\d", text):
            doubts.append(f"the list's only dates are those of {timeline.name}")
        for value in legend.found(" ".join(re.findall(r"\bin V\d+", text)), OneOf).values():
            is_all = len(legend.found(text, OneOf)) == 1 or re.search(r"\b(?:all|overall|across|together)\b", text)
            if value.column is ledger.unit_column and is_all and not any(summary.how == "count" for summary in summaries):
                doubts.append("rows in other currencies are left out, and not converted")
        flags |= {"from records", f"records: {type(query).__name__.lower()}"}
        flags |= {"records: an idle column"} if is_idle else set()
        found = RecordsPlan(
            plan.result,
            Support(flags=frozenset(flags), definitions=tuple(dict.fromkeys(evaluator.definitions))),
            name=plan.name,
            compared=plan.compared,
            notes=list(dict.fromkeys(notes)),
        )
        for doubt in doubts:
            found.doubt(doubt)
        weight = marked.weight * (_IDLE_COLUMN if is_idle else 1) * (_NO_ROWS if is_empty else 1)
        return Outcome(weight, replace(context, winner=planner.winner), found)

    def outcomes(self, text: str) -> list[Outcome]:
        """Those that make sense, best first. Raises Unread if none does."""
        pieces = self._pieces(text)
        if unknown := [piece.words for piece in pieces if not piece.options]:
            raise Unread(f"no column or value of the list explains “{'”, “'.join(dict.fromkeys(unknown))}”")
        found: list[Outcome] = []
        unread: list[Unread] = []
        for marked in markings(pieces, self.legend):
            if marked.weight < max([_FAR_FETCHED, *(one.weight * _NEARLY for one in found)]):
                break
            try:
                found.append(self._outcome(marked))
            except Unread as failure:
                unread.append(failure)
            except NotFound as failure:
                found.append(Outcome(marked.weight, failure=failure))
        if not found:
            raise unread[0]
        return found


_KNOWN: WeakKeyDictionary[Report, dict[Glossary, list[Lexicon]]] = WeakKeyDictionary()


def _lexicons(report: Report, glossary: Glossary) -> list[Lexicon]:
    """Made once for as long as the report is kept."""
    known = _KNOWN.setdefault(report, {})
    if glossary not in known:
        known[glossary] = [Lexicon(Ledger(records, glossary), glossary) for records in stacked(report.records)]
    return known[glossary]


def _named(ledger: Ledger, others: list[Ledger], text: str) -> int:
    """How many of the question's words are in this list's title, and not in all the others'."""
    common = set.intersection(*(set(other.title) for other in others))
    return len({stem(token) for token in tokens(text)} & set(ledger.title) - common)


def _verdict(lexicons: list[Lexicon], text: str, common: frozenset[str], earlier: Context | None) -> Verdict:
    outcomes: list[Outcome] = []
    unread: list[Unread] = []
    for lexicon in lexicons:
        try:
            found = _Reader(lexicon, common, earlier).outcomes(text)
        except Unread as failure:
            unread.append(failure)
            continue
        boost = 2 ** (_named(lexicon.ledger, [one.ledger for one in lexicons], text) + bool(earlier and earlier.ledger is lexicon.ledger))
        outcomes += (replace(one, weight=one.weight * boost) for one in found)
    if not outcomes:
        return Verdict(failure=min(unread, key=lambda failure: str(failure).count("“")))
    outcomes.sort(key=lambda one: (-one.weight, one.plan is None))
    rivals = [one for one in outcomes if one.weight >= _NEARLY * outcomes[0].weight]
    best = next((one for one in rivals if one.plan), outcomes[0])
    if best.plan is None:
        return Verdict([], best.failure, best.context, True)
    for rival in rivals:
        if rival.plan and rival.plan.printed != best.plan.printed:
            best.plan.rival(rival.plan)
    if best.weight < _UNLIKELY:
        best.plan.doubt("some words are taken in a less usual sense")
    return Verdict([best.plan], None, best.context, True)


def ask_records(report: Report, text: str, glossary: Glossary, common: frozenset[str], earlier: Context | None) -> Verdict:
    """`common` are the words that are no misspellings."""
    lexicons = _lexicons(report, glossary)
    verdict = _verdict(lexicons, text, common, earlier)
    ledgers = (one.ledger for one in lexicons if verdict.plans or not one.ledger.may_be_a_statement)
    return replace(verdict, claimed=frozenset(table for ledger in ledgers for table in ledger.twins))
