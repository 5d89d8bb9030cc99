"""Line items and metrics, by their names. `glossary.yaml` explains the form of a glossary file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ltmm.answering.language.formula import Formula, InvalidFormula, names, parse_formula
from ltmm.answering.language.words import stem, stems_of, tokens
from ltmm.errors import LtmmError, describe
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Statement

MAX_BYTES = 2**20
_LONGEST_ACRONYM = 5
_STATEMENTS = {"income": Statement.INCOME, "balance": Statement.BALANCE_SHEET, "cash": Statement.CASH_FLOW}
# Any other stop word inside a name must be one that the name has: `sales to marketing` is a ratio.
_JOINING = {"the", "of"}
# Between only two words, these make a list: `cash and investments` is not the cash from investing.
_LISTING = {"and", ","}


def _listed(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _formulas_alone(entry: Any) -> Any:
    return {"formulas": entry} if isinstance(entry, str | list) else entry


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    names: Annotated[list[str], BeforeValidator(_listed)] = []
    verbs: Annotated[list[str], BeforeValidator(_listed)] = []
    formulas: Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = []
    unit: Kind | None = None
    statement: Literal["income", "balance", "cash"] | None = None
    sign: Literal["cost", "profit"] | None = None
    concepts: str = ""


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    items: dict[str, Annotated[_Entry, BeforeValidator(_formulas_alone)]] = Field(default_factory=dict)
    metrics: dict[str, Annotated[_Entry, BeforeValidator(_formulas_alone)]] = Field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    names: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    """Its formulas, as they were written."""
    kind: Kind | None = None
    statement: Statement | None = None
    sign: str | None = None
    concepts: tuple[str, ...] = ()
    is_metric: bool = False
    is_users: bool = False
    """Whether the user defined it, so that a figure which the report prints under its name does not count."""
    parsed: tuple[Formula, ...] = ()
    """Its formulas, if they come from a question, whose names hold more than their text shows."""

    @cached_property
    def formulas(self) -> list[Formula]:
        return list(self.parsed) or [parse_formula(" ".join(tokens(text))) for text in self.definitions]

    @cached_property
    def stem_sets(self) -> list[frozenset[str]]:
        return list(dict.fromkeys(frozenset(stems_of(name)) for name in (self.name, *self.names)))


class Occurrence(NamedTuple):
    term: Term
    start: int
    end: int
    """Positions of tokens."""
    is_verb: bool


class _Naming(NamedTuple):
    term: Term
    words: frozenset[str]
    is_verb: bool


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        """Of two terms with one name, the later wins."""
        self.terms = {term.name: term for term in terms}
        self._by_stems: dict[tuple[str, ...], _Naming] = {}
        for is_verb in True, False:
            for term in self.terms.values():
                for name in term.verbs if is_verb else (term.name, *term.names):
                    earlier = self._by_stems.get(stems_of(name))
                    words = frozenset(tokens(name)) | (earlier.words if earlier else frozenset())
                    self._by_stems[stems_of(name)] = _Naming(term, words, is_verb)
        self._beginnings = {key[:length] for key in self._by_stems for length in range(1, len(key) + 1)}
        self.vocabulary = frozenset(word for naming in self._by_stems.values() for word in naming.words)

    def _longest_at(self, found: Sequence[str], start: int) -> Occurrence | None:
        key: tuple[str, ...] = ()
        skipped, longest = set(), None
        for position in range(start, len(found)):
            if not (next_stem := stem(found[position])):
                skipped.add(found[position])
                continue
            key += (next_stem,)
            if key not in self._beginnings:
                break
            joining = _JOINING | _LISTING if len(key) > 2 else _JOINING
            if (naming := self._by_stems.get(key)) and skipped <= naming.words | joining:
                longest = Occurrence(naming.term, start, position + 1, naming.is_verb)
        return longest

    def _is_cut_short(self, occurrence: Occurrence, found: Sequence[str]) -> bool:
        """`Total cost` and `net cash` must not take a word from `cost of sales` or `cash from operations`."""
        following = occurrence.start + 1
        if occurrence.end == following or not (occurrence.is_verb or found[occurrence.start] == "total"):
            return False
        other = self._longest_at(found, following) if stem(found[following]) else None
        return other is not None and other.end > occurrence.end

    def occurrences(self, found: Sequence[str]) -> Iterator[Occurrence]:
        """The terms that these tokens name, from the left, each as long as it can be."""
        position = 0
        while position < len(found):
            occurrence = self._longest_at(found, position) if stem(found[position]) else None
            if occurrence and not self._is_cut_short(occurrence, found):
                yield occurrence
                position = occurrence.end
            else:
                position += 1

    def operands(self, term: Term) -> set[Term]:
        """The terms of its formulas, and those of theirs."""
        found, waiting = set[Term](), [term]
        while waiting:
            named = (name for formula in waiting.pop().formulas for name in names(formula))
            own = {one for name in named if (one := self.named(" ".join(name.tokens)))}
            waiting += own - found
            found |= own
        return found

    def named(self, name: str) -> Term | None:
        naming = self._by_stems.get(stems_of(name))
        return naming.term if naming and not naming.is_verb else None


def _terms(content: bytes, is_users: bool) -> Iterator[Term]:
    file = _File.model_validate(yaml.load(content, yaml.CSafeLoader))
    for is_metric, entries in (False, file.items), (True, file.metrics):
        for name, entry in entries.items():
            yield Term(
                name,
                tuple(entry.names),
                tuple(entry.verbs),
                tuple(entry.formulas),
                entry.unit or (None if is_users else Kind.MONEY),
                _STATEMENTS[entry.statement] if entry.statement else None,
                entry.sign,
                tuple(entry.concepts.split()),
                is_metric,
                is_users and bool(entry.formulas),
            )


@cache
def standard_glossary() -> Glossary:
    return Glossary(_terms(Path(__file__).with_name("glossary.yaml").read_bytes(), is_users=False))


def overriding(own: Term, glossary: Glossary) -> Term:
    """A term that takes the place of any known one of its name, and keeps what it leaves unsaid."""
    known = glossary.named(own.name)
    # Under one of a term's other names, such as `overheads`, it takes only that name. An acronym is the term.
    is_acronym = len(own.name) <= _LONGEST_ACRONYM
    if not known or not (is_acronym or stems_of(own.name) == stems_of(known.name)):
        return own
    return replace(
        known,
        names=(*own.names, *known.names),
        verbs=(*own.verbs, *known.verbs),
        definitions=own.definitions or known.definitions,
        kind=own.kind or known.kind,
        statement=own.statement or known.statement,
        sign=own.sign or known.sign,
        is_users=own.is_users,
    )


def read_glossary(path: Path | str) -> Glossary:
    """The standard glossary with a user's entries."""
    standard = standard_glossary()
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"is larger than the limit of {MAX_BYTES >> 20} MiB")
        own = list(_terms(content, is_users=True))
    except OSError as error:
        raise LtmmError(f"{path}: cannot be read: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise LtmmError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    except ValueError as error:
        raise LtmmError(f"{path}: {describe(error)}; a glossary has `items:` and `metrics:`") from error
    for term in own:
        try:
            formulas = term.formulas  # Parsed now, so that an error names the file.
            if term.is_metric and not formulas:
                raise InvalidFormula("is missing")
        except InvalidFormula as error:
            raise LtmmError(f"{path}: {term.name}: its formula {error}") from error
    return Glossary([*standard.terms.values(), *(overriding(term, standard) for term in own)])
