"""What a plan leaves of its question unexplained, as features for the chooser.

The readers drop what they take for a remark. These checks go back to all of the question's words, and so
notice when that was a part of what was asked.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ltmm.answering.calculation import figures, in_order
from ltmm.answering.finder.lines import Stems
from ltmm.answering.language.words import NEUTRAL, ORDINARY, PLACES, stem, stems, stems_of
from ltmm.answering.plans.plan import Plan
from ltmm.answering.question import cues
from ltmm.answering.question.marking import Marks, numbers_of, unjoined
from ltmm.answering.question.reader import Question
from ltmm.answering.question.timing import read_timing
from ltmm.reports.figures import Figure, Table

_OPERATIONS = re.compile(
    rf"\b(?:{cues.SHARE}|points|basis|plus|minus|less|divided|times|over|ratio|multiple|between|dollars)\b"
)
# What follows these in a clause is named only to be left out.
_LEFT_OUT = re.compile(r"\b(?:not|no|rather than|instead of|ignor\w+|leav\w+|don|skip|as opposed to)\b[^,:]*")
PER = re.compile(r"\b(?:per|for each|for every) (?!the\b|its\b|month|quarter|year|@)")
_OF_A_RATE = frozenset(stems_of("per average price"))
# The company works these out from figures that it does not print.
_OWN_GROWTH = re.compile(r"\b(?:organic|operational|currency|comparable|underlying)(?![a-z])")
# Other than with these verbs, `did` asks what happened in a period.
_DEED = re.compile(
    r"\bdid\b(?!.*\b(?:have|hold|carry|report|owe|show|stand|end|finish|close|employ|operate|run|own|sit)\b)"
)
_EXCLUDING = re.compile(r"\b(?:excluding|without|strip\w*|(?:add\w* (?:\S+ ){0,4}back)|the rest)\b")
_OF_AN_EXCLUSION = frozenset(stems_of("excluding without before"))
_A_PLURAL = re.compile(r"\b(?:their|they|the (?:two|three|pair)|both)\b")
_OVER_YEARS = re.compile(
    r"\b(?:two|three|four|five|[2-5]) year (?:increase|decrease|change|growth|rise|cagr)"
)
_BASIS = re.compile(
    r"\b(?:(?P<narrows>using only|ignoring|excluding|leaving out)|using|based on|on an?|including) "
    r"(?:the |its |@\w+ |average )*(?P<what>\S+)"
)
_OWN_WAYS = frozenset(["own formula", "own definition", "`excluding` subtracts", "adjusted margin"])
_MOST_COUNTED = 3


def _words_of(figure: Figure) -> Stems:
    """Those that say what a figure is: of its row, its column and its table's title, or of its sentence."""
    if not isinstance(figure.item, Table):
        return frozenset(stems_of(figure.item.text))
    table, row = figure.item, figure.item.rows[figure.position[0]]
    texts = row.name, *row.headings, *figure.qualifiers, table.title, table.header[0], table.sheet
    return frozenset().union(*map(stems_of, texts))


def _telling(text: str, marks: Marks) -> str:
    """Without the words of time and of operations."""
    return cues.without(read_timing(text, marks.periods)[1], *cues.ALL[:-1], _OPERATIONS)


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Neighbouring words, of which neither is a stop word."""
    words = [stem(word) if word[0] != "@" else "" for word in text.replace("_", " ").split()]
    return (pair for pair in pairwise(words) if all(pair) and not NEUTRAL.issuperset(pair))


class _Account:
    """The words and terms that a plan uses."""

    def __init__(self, plan: Plan, question: Question) -> None:
        self.marks, self.support = question.marks, plan.support
        quantities = [plan.result, *(quantity for _, quantity in plan.compared)]
        self.figures = [figure for quantity in quantities for figure in figures(quantity)]
        terms = [self.marks.glossary.terms.get(name) for name in self.support.terms]
        self.namings = {*map(_words_of, self.figures)}
        self.namings |= {name for term in terms if term for name in term.stem_sets}
        if plan.name:  # What a `which` chooses from is named too.
            self.namings.add(self.support.explained)
        self.indexes = [index for company in self.marks.companies for index in company.indexes]

    def _is_named(self, words: Stems) -> bool:
        return any(words - NEUTRAL <= naming for naming in self.namings)

    def is_known(self, word: str) -> bool:
        return any(index.knows(stem(word)) for index in self.indexes)

    def only_near(self, words: list[str]) -> set[str]:
        """Those that count as found, though they stand only in the text around a figure's table."""
        found = (word for word in words if stem(word) in self.support.explained)
        return {word for word in found if not self._is_named(frozenset([stem(word)]))}

    def unexplained_terms(self, text: str) -> int:
        """Those of whose words some stand with no figure."""
        found = unjoined(text.split())
        return sum(
            not self.support.explained.issuperset(stems(found[one.start : one.end]))
            for one in self.marks.glossary.occurrences(found)
            if not one.is_verb and one.term.name not in self.support.terms
        )

    def unused_terms(self, text: str) -> int:
        """Those that no one figure has in full."""
        found = unjoined(text.split())
        unused = {
            one.term
            for one in self.marks.glossary.occurrences(found)
            if not (one.is_verb or one.term.is_metric or one.term.name in self.support.terms)
            and not self._is_named(frozenset(stems(found[one.start : one.end])))
        }
        return len(unused)

    def unused_phrases(self, text: str) -> int:
        """Pairs of words that stand together in some row's name, and with none of the figures."""
        of_rows = {pair for pair in _pairs(text) if any(pair in index.label_pairs for index in self.indexes)}
        return sum(not self._is_named(frozenset(pair)) for pair in of_rows)

    def unused_names(self, text: str) -> int:
        """Capitalised words of the report's own, such as a segment's, that stand with none of the figures."""
        names = stems(word for word in unjoined(text.split()) if word in self.marks.proper)
        known = {name for name in names if any(index.knows(name) for index in self.indexes)}
        return sum(not self._is_named(frozenset([name])) for name in known - self.support.explained)

    def has_another_basis(self, text: str) -> bool:
        """Whether the text wants a formula with a term that the plan lacks, or with fewer than it has."""
        for basis in _BASIS.finditer(text):
            term = self.marks.glossary.named(basis["what"].replace("_", " "))
            if term and (term.name in self.support.terms) == bool(basis["narrows"]):
                return True
        return False

    def years(self) -> int:
        """From that of the earliest figure to that of the latest, both counted."""
        used = [figure.period.year for figure in self.figures if figure.period]
        return max(used) - min(used) + 1 if used else 0

    def unused_years(self, text: str) -> bool:
        """Whether the text names a year that none of the figures is of, or closes."""
        calendar = self.marks.companies[0].calendar
        named = {calendar.mention(self.marks.periods[number]).year for number in numbers_of(text, "p")}
        used = {figure.period.year for figure in self.figures if figure.period}
        return bool(used and named - used - {None})


def names_a_rate(plan: Plan) -> bool:
    return any(_words_of(figure) & _OF_A_RATE for figure in figures(plan.result))


def _is_a_rate(plan: Plan, account: _Account) -> bool:
    divides = any(part.operator == "divide" for part in in_order(plan.result))
    return divides or any(figure.unit.scale == 1 for figure in account.figures)


def _is_a_balance(plan: Plan) -> bool:
    figure = plan.result.figure
    return bool(figure and figure.period and not figure.period.length and plan.name is None)


def left_over(plan: Plan, question: Question) -> dict[str, float]:
    brief, marks, explained = question.brief, question.marks, plan.support.explained
    account, flags = _Account(plan, question), plan.support.flags
    core = _telling(brief.core, marks)
    words = {word for word in unjoined(core.split()) if stem(word) and stem(word) not in explained} - ORDINARY
    labels = (frozenset(stems(unjoined(core.split()[start:end]))) for start, end in marks.labels_in(core))
    instructions = _LEFT_OUT.sub(" ", " , ".join(brief.instructing))
    periods = [marks.periods[number] for number in numbers_of(brief.core, "p")]
    periods = [phrase for phrase in periods if not phrase.instant]
    operators = {step.operator for step in in_order(plan.result)}
    telling = [word for word in unjoined(core.split()) if stem(word) and word not in ORDINARY]
    names_before = account.unused_names(" ".join(brief.before))
    counts = {
        "terms left over": account.unexplained_terms(brief.core),
        "terms left in asides": account.unexplained_terms(" ".join(brief.hints)),
        "terms left in definitions": sum(account.unexplained_terms(one.text) for one in brief.definitions),
        "terms left in the background": account.unexplained_terms(" ".join(brief.background)),
        "terms left in instructions": account.unused_terms(instructions),
        "rows' phrases left in instructions": account.unused_phrases(_telling(instructions, marks)),
        "a named year unused": account.unused_years(brief.core),
        "a balance for a deed": _is_a_balance(plan) and bool(_DEED.search(brief.core)),
        "a balance for a span": _is_a_balance(plan) and any(0 < (one.length or 0) < 12 for one in periods),
        "`its` left over": "follow-up" in flags
        and "its" in brief.core.split()
        and "borrows words" not in flags,
        "`combined` left over": bool(cues.SUM.search(brief.core)) and "add" not in operators,
        "an exclusion left over": bool(_EXCLUDING.search(instructions))
        and not operators & {"add", "subtract"}
        and account.support.explained.isdisjoint(_OF_AN_EXCLUSION),
        "names left in the background": names_before,
        "a plural left over": bool(names_before and _A_PLURAL.search(brief.core))
        and "add" not in operators
        and len(numbers_of(" ".join(brief.sentences), "c")) < 2,
        "`not` left over": "not" in brief.core.split()
        and "subtract" not in operators
        and "not" not in explained,
        "a span of years left over": bool(_OVER_YEARS.search(brief.core)) and account.years() == 2,
        "a metric's basis left over": "metric" in flags
        and not flags & _OWN_WAYS
        and account.has_another_basis(" , ".join(brief.instructing)),
        "`since` left over": "since" in question.text.lower().split() and not plan.result.operator,
        "`per` left over": bool(PER.search(brief.core)) and not _is_a_rate(plan, account),
        "a sort of growth left over": bool(_OWN_GROWTH.search(brief.core))
        and plan.result.operator == "divide",
    }
    if plan.name is None:  # The words of a `which` also say what is chosen from.
        only_near = account.only_near(telling)
        counts |= {
            "words left over": len(words),
            "last word left over": bool(telling) and telling[-1] in words,
            "unknown words left over": sum(not account.is_known(word) for word in words),
            "names left over": sum(word in marks.proper or stem(word) in PLACES for word in words),
            "a row's name left over": any(not explained.issuperset(label - NEUTRAL) for label in labels),
            "words left in a caption": len(only_near),
            "names left in a caption": sum(
                word in marks.proper or stem(word) in PLACES for word in only_near
            ),
            "rows' phrases left over": account.unused_phrases(brief.core),
            "names left in instructions": account.unused_names(instructions),
        }
    return {name: min(count, _MOST_COUNTED) for name, count in counts.items()}
