"""What the finder is asked for."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from ltmm.answering.finder.lines import Stems
from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import ORDINARY, stem, stems
from ltmm.quantities.periods import Period, Week
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Sentence, Statement, Table


class Query(NamedTuple):
    term: Term | None
    words: Stems = frozenset()
    """Each must stand with the figure: `China`, `adjusted`."""
    loose: Stems = frozenset()
    """Everyday words that the report may put in another way. Their lack counts against a figure."""
    hints: Stems = frozenset()
    """Words that may belong to the figure's name, or only to the question."""
    said: Stems = frozenset()
    """The name by which the term was asked for."""
    kind: Kind | None = None
    """`NUMBER` stands for anything but a percentage."""
    statement: Statement | None = None
    periods: tuple[Period, ...] = ()
    """All that are wanted, which one line had best give."""
    beside: frozenset[Table | Sentence] = frozenset()
    """Where the figure that it will be set against stands."""
    scenario: Scenario | None = None
    at_end: bool = False
    """Whether the question speaks of a day, and not of a span."""
    weeks: tuple[Week, ...] = ()

    @property
    def names(self) -> list[Stems]:
        """The term's. A row may also have just the word that was asked for, such as `earnings`."""
        names = self.term.stem_sets if self.term else []
        return [*names, self.said] if self.said and self.said not in names else names


def of_words(term: Term | None, found: Sequence[str], everyday: Set[str], named: Sequence[str] = ()) -> Query:
    """`found` are the tokens besides those that `named` the term."""
    telling = [token for token in found if token not in ORDINARY and stem(token)]
    words = frozenset(stems(token for token in telling if token not in everyday))
    loose = frozenset(stems(telling)) - words
    return Query(term, words, loose, frozenset(stems(found)) - words - loose, frozenset(stems(named)))


def readings(found: Sequence[str], glossary: Glossary, everyday: Set[str]) -> Iterator[Query]:
    """A query for each term among the tokens, with the other tokens as its qualifiers."""
    occurrences = list(glossary.occurrences(found))
    names = [occurrence for occurrence in occurrences if not occurrence.is_verb]
    for term, start, end, _ in names or occurrences:
        # A term that is said twice, as in `backlog (remaining performance obligations)`, is one term.
        spans = [(start, end), *((o.start, o.end) for o in occurrences if o.term is term)]
        inside = {position for first, last in spans for position in range(first, last)}
        others = [token for position, token in enumerate(found) if position not in inside]
        yield of_words(term, others, everyday, [found[position] for position in inside])
