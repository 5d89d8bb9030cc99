"""A question's words for accounts and for money, as the words that one workbook has for them."""

import re
import unicodedata
from itertools import islice

from ltmm.answering.books.measures import with_own_measures
from ltmm.answering.books.series import Book
from ltmm.answering.books.shortening import WORD, with_short_forms
from ltmm.answering.books.words import (
    ABBREVIATIONS,
    COSTS,
    CURRENCY_NAMES,
    HEADS_OF_PARTS,
    INCOME,
    PARTICIPLES,
    PLANNING,
    SYNONYMS,
    VERSIONS,
    VOLUMES,
    with_it_spelt_out,
)
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stem, tokens
from ltmm.answering.question import cues
from ltmm.quantities.units import CURRENCIES, LOCAL_SIGNS, SCALE
from ltmm.reports.figures import Table

_ENDS_IN_A_MOVE = re.compile(r"(?i)\b\w+-(?:up|down|over|under)\b")
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]+\b(?! [A-Z])")
_COUNTED_OR_RANKED = re.compile(
    r"(?i)(?P<lead>\b(?:how many(?: of (?:the|our))?|[a-z]+est|top|worst) )(?P<noun>[a-z]+)\b"
)
_NAMED_SITE = re.compile(r"\b(?P<name>[A-Z]\w+) (?P<noun>[a-z]+)\b")
_VERSION = re.compile(r"(?i)\b(\w+) (?=plan\b|budget\b|forecast\b)")
# Shorter stems start unrelated words.
_SHORTEST_ROOT = 5
_ENDING = re.compile(r"i?|a[ln]t?|e?r|or|anc[iy]?|enc[iy]?")


def _with_synonyms(text: str, book: Book) -> str:
    """`Payroll` stands in for the wages, and `Payroll taxes` does not."""
    names = {words for one in book.series for words in (one.name, one.line.heading, one.part_words)}

    asides = frozenset().union(*(one.line.aside for one in book.series))

    def is_a_name(way: str, alike: Stems) -> bool:
        """An abbreviation is the same word in any name."""
        words = content(way)
        if way in ABBREVIATIONS:
            return words <= asides or words <= book.by_word.keys()
        others = (name - words - alike - NEUTRAL - COSTS - INCOME for name in names if words <= name)
        return any(all(map(str.isdigit, rest)) for rest in others)

    def is_there(words: Stems) -> bool:
        """`People costs` are the section `People`."""
        costs = (one.name - NEUTRAL for one in book.series if one.is_cost)
        return any(words <= name for name in names) or (bool(words - COSTS) and words - COSTS in costs)

    for ways in SYNONYMS:
        said = re.search(rf"(?i)\b(?:{'|'.join(way.removesuffix('s') for way in ways)})s?\b", text)
        if said and not is_there(content(said[0])):
            alike = content(" ".join(way for way in ways if " " not in way))
            own = {content(way): way for way in reversed(ways) if is_a_name(way, alike)}
            # `Passenger boardings` has two of the ways.
            if len(own) == 1 or (
                own and all(len(words) == 1 for words in own) and frozenset().union(*own) in names
            ):
                text = text.replace(said[0], " ".join(own.values()))
    return text


def _are_related(one: str, other: str) -> bool:
    """As the stems of `occupied` and `occupancy` are."""
    shorter, longer = sorted((one, other), key=len)
    ending = _ENDING.fullmatch(longer, len(shorter))
    return len(shorter) >= _SHORTEST_ROOT and longer.startswith(shorter) and bool(ending)


def _unaccented(word: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter)
    )


def _with_word_forms(text: str, book: Book) -> str:
    asked = content(text)
    own = {stem(token): token for one in book.series for token in tokens(f"{one.label} {one.part}")}
    unaccented = {_unaccented(token): token for token in own.values() if not token.isascii()}

    def is_asked_with(done: str) -> bool:
        rests = (one.name - content(done) - NEUTRAL for one in book.by_word.get(stem(done), ()))
        return any(rest and rest <= asked for rest in rests)

    def in_own_form(match: re.Match[str]) -> str:
        word = match[0].lower()
        if stem(word) in book.by_word:
            return match[0]
        if word in unaccented:
            return unaccented[word]
        if word in ("sell", "sold") and any(one.name <= VOLUMES & asked and one.name for one in book.series):
            return "had"  # The units that were sold are no revenue.
        if word in PARTICIPLES:
            return next(filter(is_asked_with, PARTICIPLES[word].split()), match[0])
        if word in ORDINARY or word in cues.WORDS or word in standard_glossary().vocabulary:
            return match[0]
        related = [form for root, form in own.items() if _are_related(root, stem(word))]
        return related[0] if len(related) == 1 else match[0]

    return WORD.sub(in_own_form, text)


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


def _without_planning(text: str, book: Book) -> str:
    """`Planned maintenance` is an account, and not the budget for one."""
    labels = {one.label for one in book.series if one.name & PLANNING and one.name - PLANNING - NEUTRAL}
    for label in sorted(labels) if len(book.scenarios) > 1 else ():
        rest = " ".join(word for word in label.split() if content(word).isdisjoint(PLANNING))
        if all(one.label == label for one in book.series if content(rest) <= one.name):
            text = re.sub(rf"(?i)\b{re.escape(label)}\b", rest.lower().replace("\\", ""), text)
    return text


def _with_whole_names(text: str, book: Book) -> str:
    """Without the rest of their names, `lock-up` would be taken for a rise, and `Corporate` for idle."""
    everyday = (
        word for word in _CAPITALISED.findall(text) if word.lower() in ORDINARY and content(word) - NEUTRAL
    )
    for said in *_ENDS_IN_A_MOVE.findall(text), *everyday:
        labels = {
            one.label.lower() for one in book.series if one.label.lower().startswith(f"{said.lower()} ")
        }
        is_alone = len(labels) == 1 and not any(one.name == content(said) for one in book.series)
        if is_alone and (content(label := labels.pop()) - content(said)).isdisjoint(content(text)):
            text = text.replace(said, label)
    return text


def _with_sites(text: str, book: Book) -> str:
    """The readers know few words for a workbook's parts, and `site` stands for the others."""

    def as_site(match: re.Match[str]) -> str:
        is_a_part = content(match["noun"]) & HEADS_OF_PARTS - book.name_words and len(book.businesses) > 1
        site = "sites" if match["noun"].endswith("s") else "site"
        return f"{match['lead']}{site}" if is_a_part else match[0]

    def as_name(match: re.Match[str]) -> str:
        """`The Leeds clinic` is Leeds."""
        noun = content(match["noun"])
        is_idle = noun & HEADS_OF_PARTS and noun.isdisjoint(book.by_word)
        return match["name"] if is_idle and book.parts_named(content(match["name"])) else match[0]

    return _NAMED_SITE.sub(as_name, _COUNTED_OR_RANKED.sub(as_site, text))


def _with_information_technology(text: str, book: Book) -> str:
    name = with_it_spelt_out("IT")
    is_there = any(name in (one.label, one.part) for one in book.series)
    return re.sub(r"\bIT\b", "information technology", text) if is_there else text


def in_own_words(text: str, book: Book) -> str:
    for reword in (
        _without_own_currency,
        _with_information_technology,
        with_short_forms,
        _with_synonyms,
        _with_word_forms,
        with_own_measures,
        _with_sites,
        _without_planning,
        _with_whole_names,
        _without_only_version,
    ):
        text = reword(text, book)
    return text
