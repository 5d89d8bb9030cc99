"""Finding a question's page in a report of any length.

A page is a table with the sentences around it, or a run of sentences far from any table. Pages are ranked by
how much of the question their best two rows or sentences cover, with rare words counting for more.
"""

import heapq
import math
from collections import defaultdict
from typing import NamedTuple

from ltmm.answering.excerpt import Excerpt
from ltmm.answering.wording import CALCULATION, FILLER, Question, stems_of
from ltmm.reports.model_form import for_model
from ltmm.reports.report import Report, Sentence, Table

# What the model reads at most: sentences on each side of a table, and its rows and columns.
_SENTENCES, _ROWS, _COLUMNS = 40, 40, 12
_SHORTLIST = 400
# The weights of what is covered by one row or sentence, by two, by those and the caption, and by the page.
_TIERS = 0.3, 0.2, 0.2, 0.3


class Unit(NamedTuple):
    """A row, or a sentence."""

    item: int
    row: int | None
    name: frozenset[str]
    stems: frozenset[str]
    """With those of a row's section and text cells."""


class Found(NamedTuple):
    excerpt: Excerpt
    score: float


def _stems(text: str) -> frozenset[str]:
    return stems_of(for_model(text))


class Index:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._tables = {i: item for i, item in enumerate(report.items) if isinstance(item, Table)}
        self._headers = {i: list(map(_stems, table.header)) for i, table in self._tables.items()}
        self._captions = {i: _stems(table.caption) for i, table in self._tables.items()}
        self._units: dict[int, list[Unit]] = {}
        self._postings: dict[str, list[Unit]] = defaultdict(list)
        for i, item in enumerate(report.items):
            if isinstance(item, Sentence):
                found = stems_of(for_model(item.text, item.amounts))
                self._units[i] = [Unit(i, None, found, found)]
            else:
                self._units[i] = []
                for r, row in enumerate(item.rows):
                    words = [text for text, amount in zip(row.texts, row.amounts, strict=True) if not amount]
                    name = _stems(row.name)
                    self._units[i].append(Unit(i, r, name, name | _stems(" ".join([row.section, *words]))))
            for unit in self._units[i]:
                for stem in unit.stems:
                    self._postings[stem].append(unit)
        self._in_headers: dict[str, list[int]] = defaultdict(list)
        for i, header in self._headers.items():
            for stem in frozenset().union(*header):
                self._in_headers[stem].append(i)
        self._count = sum(map(len, self._units.values()))

    def _run(self, start: int, step: int) -> list[int]:
        """The sentences from `start` on, up to the next table."""
        run = []
        for i in range(start, start + step * _SENTENCES, step):
            if not 0 <= i < len(self.report.items) or i in self._tables:
                break
            run.append(i)
        return sorted(run)

    def _page_of(self, item: int) -> int:
        """The nearest table if one is in reach, or else the sentence itself."""
        near = (i for distance in range(_SENTENCES + 1) for i in (item + distance, item - distance))
        return next((i for i in near if i in self._tables), item)

    def _weights(self, question: Question) -> dict[str, float]:
        def weight(stem: str) -> float:
            count = len(self._postings.get(stem, ())) + len(self._in_headers.get(stem, ()))
            return math.log(2 + self._count / (count + 2)) * (0.3 if stem in CALCULATION | FILLER else 1)

        return {stem: weight(stem) for stem in sorted(question.searched)}

    def _has_amount(self, unit: Unit) -> bool:
        item = self.report.items[unit.item]
        return isinstance(item, Table) or any(
            a.currency or a.percent or len(a.digits) > 4 for *_, a in item.amounts
        )

    def _score(self, page: int, units: list[Unit], weights: dict[str, float]) -> float:
        """About 0 to 1.3. `units` are the page's that have any of the question's words, best first."""
        asked, total = frozenset(weights), sum(weights.values())

        def share(found: frozenset[str]) -> float:
            return math.fsum(weights[stem] for stem in found & asked) / total

        header = asked & frozenset().union(*self._headers.get(page, ()))
        caption = asked & self._captions.get(page, frozenset())
        anywhere = header.union(caption, *(unit.stems & asked for unit in units))

        def with_a_partner(unit: Unit) -> float:
            is_row = unit.row is not None
            own = unit.stems | header if is_row else unit.stems
            alike = (other for other in units[:30] if (other.row is not None) == is_row)
            near = (other.stems for other in alike if is_row or abs(other.item - unit.item) < 4)
            both = own | max(near, key=lambda found: share(found - own))
            tiers = own, both, both | caption if is_row else both, anywhere
            covered = sum(weight * share(found) for weight, found in zip(_TIERS, tiers, strict=True))
            named = len(unit.name & asked) / max(len(unit.name), 1) * share(unit.name) ** 0.5
            return covered * (1 if self._has_amount(unit) else 0.75) + 0.3 * named

        return max(map(with_a_partner, units[:12]))

    def _rank(self, question: Question) -> dict[int, float]:
        """A score for each page that has any of the question's words."""
        weights = self._weights(question)
        hits: dict[tuple[int, int], float] = defaultdict(float)
        for stem, weight in weights.items():
            for unit in self._postings.get(stem, ()):
                hits[unit.item, unit.row or 0] += weight * (1 if unit.row is None else 2)
        chosen = [self._units[item][row] for item, row in heapq.nlargest(_SHORTLIST, hits, hits.__getitem__)]
        for stem in filter(str.isalpha, weights):
            chosen += [self._units[table][0] for table in self._in_headers.get(stem, ())[:50]]
        pages: dict[int, list[Unit]] = defaultdict(list)
        for unit in chosen:
            pages[self._page_of(unit.item)].append(unit)
        return {page: self._score(page, units, weights) for page, units in pages.items()}

    def _excerpt(self, page: int, question: Question) -> Excerpt:
        if page not in self._tables:
            before = self._run(page - 1, -1)[-10:] + self._run(page, 1)[:10]
            words = frozenset().union(*(self._units[i][0].stems for i in before))
            return Excerpt(self.report, question.in_the_words_of(words), before, [], None, [], [])
        before, after, header, rows = (
            self._run(page - 1, -1),
            self._run(page + 1, 1),
            self._headers[page],
            self._units[page],
        )
        in_table = frozenset().union(*header, *(unit.stems for unit in rows))
        question = question.in_the_words_of(
            in_table, in_table.union(*(self._units[i][0].stems for i in before + after))
        )
        weights = self._weights(question)

        def best(names: list[frozenset[str]], count: int) -> list[int]:
            """Those that match best, then totals, then the first."""
            fit = [
                sum(weights[stem] for stem in sorted(name & question.searched))
                + 0.1 * ("total" in name)
                - 0.01 * len(name) * bool(name & question.searched)
                for name in names
            ]
            return sorted(sorted(range(len(names)), key=lambda i: -fit[i])[:count])

        return Excerpt(
            self.report,
            question,
            before,
            after,
            page,
            best([unit.stems for unit in rows], _ROWS),
            best(header[1:], _COLUMNS),
        )

    def search(self, question: Question, count: int, margin: float) -> list[Found]:
        """The best pages, at most `count`, that score within `margin` of the first."""
        scores: dict[int, float] = {}
        for variant in question.variants()[:8]:
            for page, score in self._rank(variant).items():
                scores[page] = max(scores.get(page, 0), score - 0.03 * (variant is not question))
        if not scores and len(self._tables) == 1:
            scores = dict.fromkeys(self._tables, 0.0)
        ranked = sorted(scores, key=lambda page: (-scores[page], page))[:count]
        return [
            Found(self._excerpt(p, question), scores[p])
            for p in ranked
            if scores[p] >= scores[ranked[0]] - margin
        ]
