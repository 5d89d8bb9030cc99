"""Learning the finder from a folder of filings with inline XBRL: `make finder FILINGS=...`."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ltmm.answering.finder.candidates import candidate_lines, dated_features
from ltmm.answering.finder.examples import Examples, SolvedQuery, TaggedFact, facts_of, read_facts
from ltmm.answering.finder.features import line_features
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.rounding import agree
from ltmm.answering.fitting import SolvedChoice, cross_validate, fit_network
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, stem, tokens
from ltmm.errors import LtmmError
from ltmm.reports.figures import Sentence
from ltmm.reports.report import read_document

log = logging.getLogger(__name__)
# A word is everyday if this share of companies have it in prose, and at most that share in a row's name.
_IN_PROSE, _IN_NAMES = 0.15, 0.2
_LOWER_CASE = re.compile(r"\b[a-z]{2,}\b")


@dataclass(frozen=True)
class Filing:
    company: str
    index: Index
    facts: list[TaggedFact]


def _words(filings: list[Filing]) -> tuple[set[str], set[str]]:
    """The everyday words, and the common ones."""
    in_prose: dict[str, set[str]] = defaultdict(set)
    in_names: dict[str, set[str]] = defaultdict(set)
    for filing in filings:
        company, index = filing.company, filing.index
        prose = " ".join(item.text for item in index.document.items if isinstance(item, Sentence))
        for word in set(_LOWER_CASE.findall(prose)):
            in_prose[word].add(company)
        for word in {token for label in index.labels if len(label) < 60 for token in tokens(label)}:
            in_names[stem(word)].add(company)
    count = len({filing.company for filing in filings})
    common = {word for word, companies in in_prose.items() if len(companies) >= _IN_PROSE * count}
    return {word for word in common if len(in_names[stem(word)]) <= _IN_NAMES * count}, common


def _row_names(filings: list[Filing]) -> dict[str, dict[Stems, set[str]]]:
    """For each term, the names of the rows that were tagged as it, and by which companies."""
    found: dict[str, dict[Stems, set[str]]] = defaultdict(lambda: defaultdict(set))
    for filing in filings:
        for term in standard_glossary().terms.values():
            for fact in facts_of(term, filing.facts):
                name = fact.line.name - filing.index.own_words
                # Other rows owe their meaning to a heading, a column or a caption.
                is_own = fact.line.statement and not fact.line.column
                if is_own and name - NEUTRAL and (len(name) > 1 or any(name & own for own in term.stem_sets)):
                    found[term.name][name].add(filing.company)
    return found


def _choice(
    example: SolvedQuery, filing: Filing, row_names: dict[str, dict[Stems, set[str]]]
) -> SolvedChoice:
    """The filing's own row names are left out, as they would be for a new company."""
    query, index = example.query, filing.index
    names = row_names.get(query.term.name, {}) if query.term else {}
    known = {name: count for name, companies in names.items() if (count := len(companies - {filing.company}))}
    dated = dated_features(query, candidate_lines(query, index, known), example.period, index)
    return SolvedChoice(
        example.sort,
        filing.company,
        [line_features(query, line, index, known) | own for line, _, own in dated],
        [any(agree(answer, figure) for answer in example.answers) for _, figure, _ in dated],
        not example.answers,
    )


def _read(files: Iterable[Path]) -> list[Filing]:
    filings = []
    for file in files:
        index = Index(read_document(file, trust_tags=False))
        if facts := read_facts(index):
            filings.append(Filing(index.document.entity.name.lower() or file.name, index, facts))
    return filings


def train_finder(folder: Path) -> dict[str, Any]:
    """The content of a finder's file."""
    filings = _read(sorted(folder.glob("*.htm*")))
    if not filings:
        raise LtmmError(f"{folder}: holds no HTML filing with inline XBRL")
    (everyday, common), row_names = _words(filings), _row_names(filings)
    choices = [
        _choice(example, filing, row_names)
        for filing in filings
        for example in Examples(filing.index, filing.facts, everyday)
    ]
    log.info("Learning from %d queries on %d filings", len(choices), len(filings))
    return {
        "filings": len(filings),
        "right on unseen companies": cross_validate(choices),
        **fit_network(choices).stored(),
        "row_names": {
            term: dict(sorted((" ".join(sorted(name)), len(companies)) for name, companies in names.items()))
            for term, names in sorted(row_names.items())
        },
        "everyday": " ".join(sorted(everyday)),
        "common": " ".join(sorted(common)),
    }
