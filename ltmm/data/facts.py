"""The one fact renderer, for gold and other facts, in training and prediction alike. It sees no label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from ltmm.data.example import Page
from ltmm.data.words import NO_SCALE, SCALES, Role, Word, plain_word, split_words, stems, unglue, years
from ltmm.program.execute import usable_rows

RowStyle = Literal["compact", "finqanet"]
# A column's label is said again before each of its cells, so it must be short.
_LABEL_WORDS = 4
# Enough to reach the year in `$ 5 million for the year ended in 2019`.
_WORDS_TO_YEAR = 7
# Bounds the search for a total's parts in a very long table.
_MOST_PARTS = 25
# A printed total may differ by this share from the sum of its rounded parts.
_TOTAL_TOLERANCE = 1e-3
# FinQA holds the dash of an empty cell as its code point.
_DASHES = ("2013", "2014")


@dataclass(frozen=True, eq=False)
class Fact:
    """A sentence or a table row."""

    key: str
    """As in `gold_inds`: `text_3` or `table_1`."""
    words: tuple[Word, ...]
    subject: tuple[str, ...]
    """The stems that say what the fact is about: a row's name, or the whole sentence."""
    row: int | None = None
    name: str | None = None
    """What a table operation calls this row, if it can use it."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self.subject)

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.subject))


@dataclass(frozen=True, eq=False)
class Facts:
    """A page's facts in reading order, and what is known of its table."""

    items: tuple[Fact, ...]
    columns: tuple[frozenset[str], ...]
    """The stems of each column's header."""
    header: int | None
    """The position of the header row in `items`."""
    rows: int
    latest_year: int


def _annotated(word: Word, **known: int) -> Word:
    assert word.number
    return word._replace(number=word.number._replace(**known))  # type: ignore[arg-type]


def _scale(words: list[Word]) -> int:
    return next((SCALES[text] for word in words if (text := word.text.rstrip("s")) in SCALES), NO_SCALE)


def _sentence(key: str, text: str) -> Fact:
    words = split_words(text, Role.SENTENCE)
    numbers = [(i, word.number) for i, word in enumerate(words) if word.number]
    amounts = [i for i, n in numbers if not n.is_year and not is_day(words, i)]
    listed = list(dict.fromkeys(years(words)))
    respectively = listed and any(word.text == "respectively" for word in words)
    previous_year = 0
    order = {position: rank for rank, position in enumerate(amounts)}
    for i, number in numbers:
        if number.is_year:
            previous_year = int(number.value)
        elif i in order:
            if respectively and len(amounts) % len(listed) == 0:
                year = listed[order[i] % len(listed)]
            else:
                year = next(iter(years(words[i + 1 : i + 1 + _WORDS_TO_YEAR])), previous_year)
            words[i] = _annotated(words[i], year=year, scale=_scale(words[i + 1 : i + 2]))
    return Fact(key, tuple(words), tuple(stems(words)))


_MONTHS = {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}


def is_day(words: Sequence[Word], i: int) -> bool:
    number = words[i].number
    if number is None or number.currency or not (1 <= number.value <= 31 and words[i].text.isdigit()):
        return False
    after_a_month = i > 0 and words[i - 1].text[:3] in _MONTHS
    return after_a_month and bool(years(words[i + 1 : i + 3]))


def _has_header(first_row: tuple[str, ...]) -> bool:
    """False for a table that starts with its data, such as `2003 | $ 83`."""
    cells = [split_words(cell, Role.CELL) for cell in first_row[1:]]
    return not any(len(cell) == 1 and cell[0].number and not cell[0].number.is_year for cell in cells)


def _labels(headers: list[list[Word]]) -> list[list[Word]]:
    """The few words of each header that set its column apart. The header row itself keeps them all."""
    counts = Counter(stem for header in headers[1:] for stem in set(stems(header)))
    labels: list[list[Word]] = [[]]
    for header in headers[1:]:
        content = list({word.stem: word for word in header if word.stem}.values())
        own = [word for word in content if counts[word.stem] < len(headers) - 1 or years([word])]
        kept = sorted(own, key=lambda word: (not years([word]), counts[word.stem]))[:_LABEL_WORDS]
        labels.append([word._replace(role=Role.COLUMN_LABEL) for word in own if word in kept])
    return labels


def _totals(cells: list[list[list[Word]]]) -> set[tuple[int, int]]:
    """The cells that equal the sum of at least two cells directly above them or to their left."""
    values = {
        (r, c): cell[0].number.value
        for r, row in enumerate(cells)
        for c, cell in enumerate(row)
        if c and cell and cell[0].number and cell[0].text not in _DASHES
    }
    totals = set()
    for (r, c), value in values.items():
        above = [(r - back, c) for back in range(1, min(r, _MOST_PARTS) + 1)]
        to_the_left = [(r, c - back) for back in range(1, min(c, _MOST_PARTS) + 1)]
        for line in above, to_the_left:
            running = 0.0
            for parts, place in enumerate(line, 1):
                running += values.get(place, 0.0)
                if parts > 1 and value and abs(running - value) <= _TOTAL_TOLERANCE * abs(value):
                    totals.add((r, c))
    return totals


def _cell(text: str, role: Role, column: int, known: set[str]) -> list[Word]:
    words = []
    for word in split_words(text, role, column):
        if word.number:
            words.append(word)
        else:
            words += [plain_word(part, role, column) for part in unglue(word.text, known)]
    return words


def _rows(page: Page, style: RowStyle, vocabulary: set[str]) -> tuple[list[Fact], list[list[Word]]]:
    """The table's facts, and the words of each column's header."""
    width = max(map(len, page.table), default=0)
    first = next((r for r, row in enumerate(page.table) if any(cell.strip() for cell in row)), None)
    if first is None:
        return [], []
    headed = _has_header(page.table[first])

    def role(row: int, column: int) -> Role:
        if headed and row == first:
            return Role.HEADER
        return Role.CELL if column else Role.ROW_NAME

    cells = [
        [_cell(cell, role(r, c), c, vocabulary) for c, cell in enumerate(row)]
        for r, row in enumerate(page.table)
    ]
    headers = cells[first] if headed else []
    headers = headers + [[]] * (width - len(headers))
    labels, totals = _labels(headers), _totals(cells)
    names = {index: name for name, index in usable_rows(page.table).items()}
    caption = split_words(page.pre_text[-1], Role.SENTENCE) if page.pre_text else []
    scale = _scale([word for header in headers for word in header] + caption)
    column_years = [max(years(header), default=0) for header in headers]

    def glue(text: str) -> Word:
        return plain_word(text, Role.COLUMN_LABEL)

    facts = []
    for r, row in enumerate(cells):
        if not any(row):
            continue
        if headed and r == first:
            if style == "compact" and len(row) > 2:
                # Words such as `year ended december 31` are said once, in the first column that has them.
                everywhere = set.intersection(*({word.text for word in cell} for cell in row[1:]))
                row = [
                    *row[:2],
                    *([word for word in cell if word.text not in everywhere] for cell in row[2:]),
                ]
            words = [word for cell in row if cell for word in (*cell, glue(";"))]
            facts.append(Fact(f"table_{r}", tuple(words), tuple(stems(words)), r))
            continue
        words = [*row[0], glue(":")] if style == "compact" else list(headers[0])
        row_year = max(years(row[0]), default=0)
        for c, cell in enumerate(row[1:], 1):
            known = {"year": column_years[c] or row_year, "scale": scale, "is_total": (r, c) in totals}
            # In a cell, 2007 is far more often an amount than a year.
            cell = [_annotated(word, is_year=False, **known) if word.number else word for word in cell]
            if len(cell) == 1 and cell[0].text in _DASHES:
                cell = [_annotated(cell[0], value=0)]
            if style == "finqanet":
                words += [glue("the"), *row[0], glue("of"), *headers[c], glue("is"), *cell, glue(";")]
            elif cell:
                words += [*labels[c], *cell, glue(";")]
        facts.append(Fact(f"table_{r}", tuple(words or row[0]), tuple(stems(row[0])), r, names.get(r)))
    return facts, headers


@lru_cache(maxsize=4096)
def render(page: Page, style: RowStyle = "compact") -> Facts:
    """Every sentence and row of the page that has any text."""
    sentences = [_sentence(f"text_{i}", text) for i, text in enumerate(page.pre_text + page.post_text)]
    rows, headers = _rows(page, style, {word.text for fact in sentences for word in fact.words})
    before = len(page.pre_text)
    items = tuple(fact for fact in (*sentences[:before], *rows, *sentences[before:]) if fact.words)
    header = items.index(rows[0]) if any(headers) else None
    mentioned = Counter(year for fact in items for year in years(fact.words))
    in_headers = [year for words in headers for year in years(words)]
    latest = max(in_headers or [year for year, _ in mentioned.most_common(1)], default=0)
    return Facts(items, tuple(frozenset(stems(words)) for words in headers), header, len(page.table), latest)
