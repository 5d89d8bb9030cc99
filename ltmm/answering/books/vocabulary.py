"""A question's words for accounts and for money, as the words that one workbook has for them."""

import re
from collections.abc import Iterable
from itertools import islice

from ltmm.answering.books.series import Book
from ltmm.answering.books.words import (
    COSTS,
    CURRENCY_NAMES,
    INCOME,
    NEGATING,
    PARTICIPLES,
    SYNONYMS,
    VERSIONS,
    VOLUMES,
)
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, STOP, stem, tokens
from ltmm.answering.question import cues
from ltmm.quantities.units import CURRENCIES, LOCAL_SIGNS, SCALE
from ltmm.reports.figures import Table

_WORD = re.compile(r"[^\W\d_]+")
_CAPITALS = re.compile(r"\b[A-Z]{3,5}\b|\b[A-Z]&[A-Z]\b")
_GROSS_MARGIN = re.compile(r"\bG[PM] ?%|\bGM\b")
_VERSION = re.compile(r"(?i)\b(\w+) (?=plan\b|budget\b|forecast\b)")
_NEGATED = re.compile(r"(?i)\bnon[- ](\w+) ((?:operating |total )?\w+)")
# Shorter stems start unrelated words.
_SHORTEST_ROOT = 5
_ENDING = re.compile(r"i?|a[ln]t?|e?r|or|anc[iy]?|enc[iy]?")


def _with_synonyms(text: str, book: Book) -> str:
    """`Payroll` stands in for the wages, and `Payroll taxes` does not."""
    names = {words for one in book.series for words in (one.name, one.line.heading, one.part_words)}

    def is_a_name(way: str) -> bool:
        words = content(way)
        others = (name - words - NEUTRAL - COSTS - INCOME for name in names if words <= name)
        return any(all(map(str.isdigit, rest)) for rest in others)

    def is_there(words: Stems) -> bool:
        """`People costs` are the section `People`."""
        costs = (one.name - NEUTRAL for one in book.series if one.is_cost)
        return any(words <= name for name in names) or (bool(words - COSTS) and words - COSTS in costs)

    for ways in SYNONYMS:
        said = re.search(rf"(?i)\b(?:{'|'.join(way.removesuffix('s') for way in ways)})s?\b", text)
        if said and not is_there(content(said[0])):
            own = {content(way): way for way in reversed(ways) if is_a_name(way)}
            text = text.replace(said[0], own.popitem()[1]) if len(own) == 1 else text
    return text


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words if word.lower() not in STOP).upper()


def _with_acronyms(text: str, book: Book) -> str:
    """`GOP` for the row `Gross operating profit`, and the other way round."""
    labels = {one.label for one in book.series} | set(book.parts)

    def is_new(words: str) -> bool:
        return not (content(words) <= book.by_word.keys() or standard_glossary().named(words))

    for acronym in filter(is_new, _CAPITALS.findall(text)):
        meant = {
            content(label): label
            for label in labels
            if _initials(_WORD.findall(label)) == acronym.replace("&", "")
        }
        text = re.sub(rf"\b{acronym}\b", meant.popitem()[1].lower(), text) if len(meant) == 1 else text
    if content("gp gm").isdisjoint(book.by_word):
        text = _GROSS_MARGIN.sub("gross margin", text)
    for acronym in sorted(label for label in labels if _CAPITALS.fullmatch(label) and label.isalpha()):
        said = re.search(rf"(?i)\b{'[a-z]{2,}[ -]'.join(acronym)}[a-z]{{2,}}", text)
        if said and _initials(_WORD.findall(said[0])) == acronym and is_new(said[0]):
            text = text.replace(said[0], acronym)
    return text


def _are_related(one: str, other: str) -> bool:
    """As the stems of `occupied` and `occupancy` are."""
    shorter, longer = sorted((one, other), key=len)
    ending = _ENDING.fullmatch(longer, len(shorter))
    return len(shorter) >= _SHORTEST_ROOT and longer.startswith(shorter) and bool(ending)


def _with_word_forms(text: str, book: Book) -> str:
    asked = content(text)
    own = {stem(token): token for one in book.series for token in tokens(f"{one.label} {one.part}")}

    def in_own_form(match: re.Match[str]) -> str:
        word = match[0].lower()
        if stem(word) in book.by_word:
            return match[0]
        if word in ("sell", "sold") and any(one.name <= VOLUMES & asked and one.name for one in book.series):
            return "had"  # The units that were sold are no revenue.
        if done := PARTICIPLES.get(word):
            rests = (one.name - content(done) - NEUTRAL for one in book.by_word.get(stem(done), ()))
            return done if any(rest and rest <= asked for rest in rests) else match[0]
        if word in ORDINARY or word in cues.WORDS or word in standard_glossary().vocabulary:
            return match[0]
        related = [form for root, form in own.items() if _are_related(root, stem(word))]
        return related[0] if len(related) == 1 else match[0]

    return _WORD.sub(in_own_form, text)


def _without_own_currency(text: str, book: Book) -> str:
    """The readers know only the commonest. Any other currency's name stays, and so is not passed over."""
    currencies = {one.line.first.unit.currency for one in book.series} - {""}
    if len(currencies) != 1 or (currency := currencies.pop()) in "$€£":
        return text
    local = [sign for sign, code in LOCAL_SIGNS.items() if code == currency]
    ways = [currency, *CURRENCIES.get(currency, ()), *CURRENCY_NAMES.get(currency, "").split(), *local]
    own = rf"(?:{'|'.join(map(re.escape, sorted(ways, key=len, reverse=True)))})"
    text = re.sub(rf"(?i)(?<!\w){own}\.? ?(?=\d)", "", text)
    text = re.sub(rf"(?i)(\d(?: ?{SCALE})?) {own}s?\b", r"\1", text)
    text = re.sub(
        rf"(?i)\bhow many (more |fewer )?{own}s?\b(.*?)(\W*)$", r"how much \1\2 in absolute terms\3", text
    )
    return re.sub(rf"(?i)\bin {own}s?(?: terms)?(?=\W*$|,)", "in absolute terms", text)


def _with_contribution(text: str, book: Book) -> str:
    """Alone, the word asks for a share, unless the workbook has such a profit."""
    labels = {
        one.label for one in book.series if one.label.lower().endswith(" contribution") and one.is_total
    }
    if len(labels) != 1 or content(label := labels.pop()) <= content(text):
        return text
    return re.sub(r"(?i)\bcontribution\b(?! to\b)", label.lower(), text)


def _without_only_version(text: str, book: Book) -> str:
    """`The initial plan` is the plan, if the workbook calls it so and has no other."""
    if not _VERSION.search(text):
        return text
    lines = (
        one for own in book.series for figures in own.figures.values() for one in islice(figures.values(), 1)
    )
    titles = frozenset().union(*{content(one.item.title) for one in lines if isinstance(one.item, Table)})
    idle = (VERSIONS & titles).difference(*map(content, book.parts))
    return _VERSION.sub(lambda match: "" if stem(match[1].lower()) in idle else match[0], text)


def _with_exclusions(text: str, book: Book) -> str:
    """`Non-staff costs` are the costs without the staff's, unless the workbook has them by that name."""

    def excluding(match: re.Match[str]) -> str:
        is_a_sort = content(match[2]) & (COSTS | INCOME) and content(match[1]) <= book.name_words
        return f"total {match[2]} excluding {match[1]}" if is_a_sort else match[0]

    return text if NEGATING & book.by_word.keys() else _NEGATED.sub(excluding, text)


def in_own_words(text: str, book: Book) -> str:
    for reword in (
        _without_own_currency,
        _with_acronyms,
        _with_synonyms,
        _with_word_forms,
        _with_contribution,
        _with_exclusions,
        _without_only_version,
    ):
        text = reword(text, book)
    return text
