"""Synthetic plain questions about real training pages, written from templates.

FinQA has no question that only looks up a figure, and few in the everyday words that people use about their
own reports. A look-up is written as the program `multiply(figure, const_1)`.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ltmm.data.example import Dataset, Example, Label, Page
from ltmm.data.facts import Fact, render
from ltmm.data.words import Role, split_words, years
from ltmm.program.execute import execute
from ltmm.program.language import InvalidProgram, parse

LOOK_UP = "multiply({a}, const_1)"
_CHANGE, _FALL = "subtract({b}, {a})", "subtract({a}, {b})"
_RELATIVE = ", divide(#0, {a})"
_SUM, _SUM_OF_THREE = "add({a}, {b})", "add({a}, {b}), add(#0, {c})"

# Wordings by program. `(x|y)` is a choice. A leading `+` or `-` needs b above or below a.
# The figures are a, b and c; their subjects s, t and u; and their periods p, q and r.
_ONE = {
    LOOK_UP: "(what was|what were|what is|how much was|how much were|how large was) (the |){s}{when}; "
    "(how much|how many) {s} (did the company (have|report)|were there){when}; {s}{when}",
}
_TWO_PERIODS = {
    _CHANGE: "what (was|is) the (net |)change in {s} (from {p} to {q}|between {p} and {q}); "
    "(by |)how much did {s} change (from {p} to {q}|between {p} and {q}|in {q} compared (with|to) {p}); "
    "+(by |)how much did {s} (increase|grow|rise|go up) (from {p} to {q}|between {p} and {q}); "
    "+what (was|is) the (increase|rise) in {s} from {p} to {q}; "
    "+how much (higher|larger|more) (was|were) {s} in {q} than in {p}; "
    "what (was|is) the difference (in|between) {s} (in|between) {q} and {p}",
    _FALL: "-(by |)how much did {s} (decrease|fall|drop|decline) (from {p} to {q}|between {p} and {q}); "
    "-how much (lower|smaller|less) (was|were) {s} in {q} than in {p}",
    _CHANGE + _RELATIVE: "what (was|is) the (percentage change|percent change|% change|growth rate) (in|of) "
    "{s} (from {p} to {q}|between {p} and {q}); by what (percentage|percent) did {s} change from {p} to {q}; "
    "+by what (percentage|percent) did {s} (increase|grow|rise) (from {p} to {q}|between {p} and {q}); "
    "+(by |)how much did {s} (increase|grow) from {p} to {q} (, |)in (percent|percentage terms); "
    "+how fast did {s} grow from {p} to {q}",
    _FALL + _RELATIVE: "-by what (percentage|percent) did {s} (decrease|fall|drop|decline) from {p} to {q}",
    "divide({b}, {a})": "what (was|is) the ratio of {s} in {q} to (that in |){p}",
    _SUM: "what (was|is) the (total|combined|sum of) {s} (for|in|over) {p} and {q}(| together| combined)",
    _SUM + ", divide(#0, const_2)": "what (was|is) the (average|mean) {s} (for|in|over) {p} and {q}",
    "greater({b}, {a})": "(was|were) {s} (higher|greater|larger) in {q} than in {p}; "
    "did {s} (increase|grow|rise) from {p} to {q}",
    "greater({a}, {b})": "(was|were) {s} (lower|smaller) in {q} than in {p}; "
    "did {s} (decrease|fall|decline) from {p} to {q}",
}
_YEAR_ON_YEAR = {
    _CHANGE: "(by |)how much did {s} change (in|during) {q}; +(by |)how much did {s} (increase|rise) in {q}",
    _CHANGE + _RELATIVE: "what was the (year-over-year |percentage )(growth|change) (in|of) {s} in {q}; "
    "+by what (percentage|percent) did {s} (grow|increase) in {q}",
}
_THREE_YEARS = {
    _SUM_OF_THREE: "what (was|is) the (total|combined|sum of) {s} "
    "(for {p} , {q} and {r}|from {p} to {r}|over the three years(| to {r}))",
    _SUM_OF_THREE + ", divide(#1, const_3)": "what (was|is) the (average|mean) {s} "
    "(for {p} , {q} and {r}|from {p} to {r}|over the three years(| to {r}))",
}
_TWO_SUBJECTS = {
    "divide({a}, {b})": "+what (percentage|percent|share|portion|proportion|fraction) of {t} "
    "(was|were|came from|is|went to) {s}{when}; +what (was|were) {s} as a (percentage|percent|share) of "
    "{t}{when}; what (was|is) the ratio of {s} to {t}{when}; -how many times larger was {s} than {t}{when}",
    _FALL: "what (was|is) the difference between {s} and {t}{when}; "
    "what (was|is) {s} (minus|less) {t}{when}; -how much (higher|larger|more) (was|were) {s} than {t}{when}; "
    "-by how much did {s} exceed {t}{when}",
    _CHANGE: "+how much (lower|smaller|less) (was|were) {s} than {t}{when}",
    _SUM: "what (was|is) the (sum|total|combined amount) of {s} and {t}{when}; "
    "what (were|are) {s} and {t} (together|combined|in total){when}; what (was|is) {s} plus {t}{when}",
    "greater({a}, {b})": "(was|were) {s} (higher|greater|larger|more) than {t}{when}; "
    "did {s} exceed {t}{when}",
    "greater({b}, {a})": "(was|were) {s} (lower|smaller|less) than {t}{when}",
}
_THREE_SUBJECTS = {_SUM_OF_THREE: "what (was|is) the (sum|total) of {s} , {t} and {u}{when}"}
_CHOICE = re.compile(r"\(([^()]*)\)")
_VERBS = {"was", "were", "totaled", "amounted", "had", "employed"}
# Nobody would say a longer name, or a longer subject of a sentence, in a question.
_LONGEST_NAME, _LONGEST_SUBJECT = 7, 8
# Most tries fail, as the page lacks the figures that the family needs. The limit ends a hopeless search.
_TRIES_PER_DRILL = 20


class DrillFamily(NamedTuple):
    wordings: dict[str, str]
    figures: int
    weight: float
    """How often it is tried. A family that has more wordings, or that fewer pages suit, needs more tries."""


_FAMILIES = [
    DrillFamily(_ONE, figures=1, weight=3.0),
    DrillFamily(_TWO_PERIODS, figures=2, weight=9.0),
    DrillFamily(_YEAR_ON_YEAR, figures=2, weight=2.0),
    DrillFamily(_THREE_YEARS, figures=3, weight=3.0),
    DrillFamily(_TWO_SUBJECTS, figures=2, weight=7.0),
    DrillFamily(_THREE_SUBJECTS, figures=3, weight=0.4),
]


class Placeholders(NamedTuple):
    """What the templates call the parts of one figure."""

    subject: str
    period: str
    text: str


_PLACEHOLDERS = (
    Placeholders(subject="s", period="p", text="a"),
    Placeholders(subject="t", period="q", text="b"),
    Placeholders(subject="u", period="r", text="c"),
)


class DrillFigure(NamedTuple):
    subject: str
    period: str
    """A year, another column's name, or nothing if the subject has one figure."""
    text: str
    value: float
    fact: str

    @property
    def in_table(self) -> bool:
        return self.fact.startswith("table")


def _name(text: str) -> str:
    """A row's or column's name as someone would say it, or nothing if that is long."""
    words = re.sub(r"\([^)]*\)|\b201[34]\b(?= [a-z])|[:,]", " ", text).split()
    return " ".join(words) if len(words) <= _LONGEST_NAME else ""


def _periods(names: Iterable[str]) -> list[str]:
    """Each name's year if that sets it apart, or else the name."""
    dated = [(name, max(years(split_words(name, Role.HEADER)), default=0)) for name in names]
    counts = Counter(year for _, year in dated)
    return [str(year) if year and counts[year] == 1 else _name(name) for name, year in dated]


def _table_figures(page: Page) -> list[DrillFigure]:
    facts = render(page)
    header = page.table[0] if facts.header is not None else ()
    columns, rows = _periods(header), _periods(row[0] if row else "" for row in page.table)
    years_down = sum(map(str.isdigit, rows)) > max(sum(map(str.isdigit, columns)), 1)
    one_column = len(facts.columns) == 2  # Beside that of the rows' names.
    figures = []
    for fact in facts.items:
        cells = [word for word in fact.words if word.role == Role.CELL]
        for word in cells:
            alone = sum(other.column == word.column for other in cells) == 1
            if fact.row is None or not (word.number and word.number.value and alone):
                continue
            column = columns[word.column] if word.column < len(columns) else ""
            if years_down:
                subject, period = column, rows[fact.row]
            else:
                subject, period = _name(page.table[fact.row][0]), column
            if not years_down and one_column and not period.isdigit():
                period = ""
            if re.search("[a-z]{3}", subject) and (period or one_column):
                figures.append(DrillFigure(subject, period, word.text, word.number.value, fact.key))
    return figures


def _sentence_figures(fact: Fact) -> list[DrillFigure]:
    """The amounts of a sentence such as `rent was $ 5 million and $ 4 million in 2019 and 2018`."""
    verb = next((i for i, word in enumerate(fact.words[: _LONGEST_SUBJECT + 1]) if word.text in _VERBS), 0)
    amounts = [(w, w.number) for w in fact.words if w.number and (w.number.currency or w.number.percent)]
    if not verb or not all(word.text.isalpha() for word in fact.words[:verb]):
        return []
    subject = " ".join(word.text for word in fact.words[:verb] if word.text not in ("the", "our"))
    return [DrillFigure(subject, str(n.year or ""), w.text, n.value, fact.key) for w, n in amounts if subject]


def _figures(page: Page) -> list[DrillFigure]:
    """Those that a subject and a period name without doubt."""
    sentences = (f for fact in render(page).items if fact.row is None for f in _sentence_figures(fact))
    figures = [*_table_figures(page), *sentences]
    counts = Counter((figure.subject, figure.period) for figure in figures)
    return [figure for figure in figures if counts[figure.subject, figure.period] == 1]


def _choose(figures: list[DrillFigure], rng: random.Random) -> tuple[dict[str, str], list[DrillFigure]]:
    """A family's wordings, and the figures that they are about: none if the page lacks them."""
    first = rng.choice(figures)
    [(wordings, count, _)] = rng.choices(_FAMILIES, [family.weight for family in _FAMILIES])
    if wordings in (_ONE, _TWO_SUBJECTS, _THREE_SUBJECTS):
        others = [f for f in figures if f.period == first.period and f.in_table == first.in_table]
        chosen = rng.sample(others, min(count, len(others)))
    else:
        line = sorted(f for f in figures if f.subject == first.subject and f.period)
        if wordings is _TWO_PERIODS:
            chosen = sorted(rng.sample(line, min(count, len(line))))
        else:
            by_year = {int(f.period): f for f in line if f.period.isdigit()}
            start = rng.choice(list(by_year)) if by_year else 0
            chosen = [by_year[year] for year in range(start, start + count) if year in by_year]
            # `Over the three years` is clear only where the subject has no others.
            if wordings is _THREE_YEARS and len(line) != count:
                chosen = []
    return wordings, chosen if len(chosen) == count else []


def _suits(wording: str, chosen: list[DrillFigure]) -> bool:
    """Whether the figures rise or fall as the wording says."""
    if wording.startswith("+"):
        smaller, larger = chosen
    elif wording.startswith("-"):
        larger, smaller = chosen
    else:
        return True
    return 0 < smaller.value < larger.value


def _drill(page: Page, figures: list[DrillFigure], rng: random.Random) -> tuple[str, Label] | None:
    wordings, chosen = _choose(figures, rng)
    mixes_percentages_and_amounts = len({figure.text.endswith("%") for figure in chosen}) > 1
    if not chosen or mixes_percentages_and_amounts:
        return None
    program = rng.choice(list(wordings))
    wording = rng.choice(wordings[program].split("; "))
    if not _suits(wording, chosen):
        return None
    while _CHOICE.search(wording):
        wording = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), wording)
    fields: dict[str, str] = defaultdict(str)
    for names, figure in zip(_PLACEHOLDERS, chosen, strict=False):
        fields |= {names.subject: figure.subject, names.period: figure.period, names.text: figure.text}
    if period := chosen[0].period:
        words = ["in", "in", "for", "in fiscal", "at the end of"] if period.isdigit() else ["in", "for"]
        fields["when"] = f" {rng.choice(words)} {period}"
    try:
        steps = parse(program.format_map(fields))
        label = Label(steps, execute(steps, page.table), frozenset(figure.fact for figure in chosen))
    except InvalidProgram:
        return None
    return f"{wording.lstrip('+-').format_map(fields)}?", label


def make_drills(examples: list[Example], count: int, seed: int) -> Dataset:
    """`count` questions about the examples' pages, or fewer if those have too few figures to ask about."""
    rng, drills = random.Random(seed), Dataset([], [])
    pages = list(dict.fromkeys(example.page for example in examples)) if count else []
    usable = [(page, figures) for page in pages if (figures := _figures(page))]
    for _ in range(_TRIES_PER_DRILL * count if usable else 0):
        page, figures = rng.choice(usable)
        if found := _drill(page, figures, rng):
            question, label = found
            drills.examples.append(Example(f"drill {len(drills.labels)}", question, page))
            drills.labels.append(label)
            if len(drills.labels) == count:
                break
    return drills
