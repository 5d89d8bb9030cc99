"""Learning the finder from a folder of filings with inline XBRL: `make finder FILINGS=...`."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ltmm.answering.finder.candidates import candidate_lines, dated_features
from ltmm.answering.finder.examples import Example, Examples, Fact, facts_of, read_facts
from ltmm.answering.finder.features import Features, line_features
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.model import as_matrix
from ltmm.answering.finder.rounding import agree
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, stem, tokens
from ltmm.errors import LtmmError
from ltmm.reports.figures import Sentence
from ltmm.reports.report import read_document

log = logging.getLogger(__name__)
_FOLDS = 3
_NETWORKS, _HIDDEN, _EPOCHS, _BATCHES, _RATE, _DECAY = 3, 24, 12, 40, 0.02, 0.15
# A word is everyday if this share of companies have it in prose, and at most that share in a row's name.
_IN_PROSE, _IN_NAMES = 0.15, 0.2
_LOWER_CASE = re.compile(r"\b[a-z]{2,}\b")


@dataclass(frozen=True)
class Filing:
    company: str
    index: Index
    facts: list[Fact]


class Choice(NamedTuple):
    """An example's candidates."""

    sort: str
    company: str
    candidates: list[Features]
    right: list[bool]
    is_absent: bool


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


def _choice(example: Example, filing: Filing, row_names: dict[str, dict[Stems, set[str]]]) -> Choice:
    """The filing's own row names are left out, as they would be for a new company."""
    query, index = example.query, filing.index
    names = row_names.get(query.term.name, {}) if query.term else {}
    known = {name: count for name, companies in names.items() if (count := len(companies - {filing.company}))}
    dated = dated_features(query, candidate_lines(query, index, known), example.period, index)
    return Choice(
        example.sort,
        filing.company,
        [line_features(query, line, index, known) | own for line, _, own in dated],
        [any(agree(answer, figure) for answer in example.answers) for _, figure, _ in dated],
        not example.answers,
    )


class _Choices:
    """All candidates as the rows of one matrix."""

    def __init__(self, choices: list[Choice], columns: dict[str, int]) -> None:
        self.count = len(choices)
        self.features = torch.from_numpy(
            as_matrix([row for choice in choices for row in choice.candidates], columns)
        )
        self.choice = torch.tensor(
            [n for n, choice in enumerate(choices) for _ in choice.candidates], dtype=torch.long
        )
        self.is_right = torch.tensor([right for choice in choices for right in choice.right])
        self.is_absent = torch.tensor([choice.is_absent for choice in choices])

    def share_of_right(self, weights: Tensor, output: Tensor) -> Tensor:
        """For each choice, the summed probability of its right candidates, or that of `absent`."""
        inputs = self.features @ weights
        odds = (inputs[:, 0] + inputs[:, 1:].relu() @ output).clamp(max=30).exp()
        right, total = (
            torch.zeros(self.count).index_add(0, self.choice, part) for part in (odds * self.is_right, odds)
        )
        return (right + self.is_absent) / (1 + total)


def _fit(choices: list[Choice], columns: dict[str, int]) -> tuple[Tensor, Tensor]:
    """Several small networks, side by side as one that gives their mean score."""
    usable = [choice for choice in choices if choice.is_absent or any(choice.right)]
    batches = [_Choices(usable[start::_BATCHES], columns) for start in range(min(_BATCHES, len(usable)))]
    dice, networks = torch.Generator().manual_seed(0), []
    for _ in range(_NETWORKS):
        weights, output = (
            0.1 * torch.randn(shape, generator=dice) for shape in ((len(columns), 1 + _HIDDEN), (_HIDDEN,))
        )
        optimizer = torch.optim.AdamW(
            [weights.requires_grad_(), output.requires_grad_()], _RATE, weight_decay=_DECAY
        )
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _EPOCHS * len(batches))
        for _ in range(_EPOCHS):
            for batch in torch.randperm(len(batches), generator=dice):
                optimizer.zero_grad()
                batches[batch].share_of_right(weights, output).log().mean().neg().backward()
                optimizer.step()
                schedule.step()
        networks.append((weights.detach(), output.detach() / _NETWORKS))
    direct = torch.stack([weights[:, :1] for weights, _ in networks]).mean(0)
    return torch.cat([direct, *(weights[:, 1:] for weights, _ in networks)], 1), torch.cat(
        [output for _, output in networks]
    )


def _cross_validate(choices: list[Choice], columns: dict[str, int]) -> dict[str, str]:
    """By sort of example: how many get over half of the probability, for companies not trained on."""
    companies = sorted({choice.company for choice in choices})
    right, total = Counter[str](), Counter(choice.sort for choice in choices)
    for fold in range(_FOLDS):
        held_out = [choice for choice in choices if choice.company in companies[fold::_FOLDS]]
        network = _fit(
            [choice for choice in choices if choice.company not in companies[fold::_FOLDS]], columns
        )
        shares = _Choices(held_out, columns).share_of_right(*network)
        right.update(choice.sort for choice, share in zip(held_out, shares, strict=True) if share > 0.5)
    return {sort: f"{right[sort]} of {total[sort]}" for sort in sorted(total)}


def _written(numbers: Tensor) -> str:
    return " ".join(f"{number:.3f}" for number in numbers.tolist())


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
    names = sorted({name for choice in choices for features in choice.candidates for name in features})
    columns = {name: column for column, name in enumerate(names)}
    weights, output = _fit(choices, columns)
    has_folds = len({filing.company for filing in filings}) >= _FOLDS
    return {
        "filings": len(filings),
        "right on unseen companies": _cross_validate(choices, columns) if has_folds else None,
        "weights": dict(zip(names, map(_written, weights), strict=True)),
        "output": _written(output),
        "row_names": {
            term: dict(sorted((" ".join(sorted(name)), len(companies)) for name, companies in names.items()))
            for term, names in sorted(row_names.items())
        },
        "everyday": " ".join(sorted(everyday)),
        "common": " ".join(sorted(common)),
    }
