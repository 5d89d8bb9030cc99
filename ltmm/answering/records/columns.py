"""A list's columns of text and of numbers, in the form in which questions are matched and rows are chosen."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ltmm.answering.language.words import tokens
from ltmm.answering.records.words import (
    CURRENCY_NAMES,
    HEADERS,
    VALUES,
    WordKey,
    holds,
    key,
    key_of,
    spelt_out,
)
from ltmm.quantities.units import CURRENCIES, MONEY, PERCENTAGES, Kind, Unit, currency_of

Codes = frozenset[int]
# More values than this are searched when a question comes, as stemming them all would take seconds.
_MOST_INDEXED = 5000
# A column of statuses, types or currencies has no more values than this.
FEW = 40
_NOT_ALPHANUMERIC = re.compile(r"[^\w\n]|_")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_SCALE = re.compile(r"k|m|mm|bn|'?000s?|thousands?|millions?")
_SAMPLE = 200
# Amounts that are each rounded to a cent may be this far from adding up.
CENT = 0.011


def squashed(text: str) -> str:
    """`INV-21673`, `inv 21673` and `#INV21673` are one identifier."""
    return _NOT_ALPHANUMERIC.sub("", text.lower())


def currency_named(words: Sequence[str]) -> str:
    """The currency that these words name, if they name nothing else."""
    found = currency_of(" ".join(word for word in words if word != "us" or len(words) == 1))
    others = (code for code, names in CURRENCY_NAMES.items() if key_of(words) in names)
    return found if found in CURRENCIES else next(others, "")


def currency_in(text: str) -> str:
    return next((found for found in map(currency_of, tokens(text)) if found in CURRENCIES), "")


def without_unit(name: str) -> list[str]:
    """The tokens of `Net sales $k` or `Cost EUR '000` that say what it is."""
    return [token for token in tokens(name) if not (currency_in(token) or _SCALE.fullmatch(token))]


@dataclass(eq=False)
class ListColumn:
    name: str

    @cached_property
    def full_key(self) -> WordKey:
        return key(spelt_out(self.name))

    @cached_property
    def key(self) -> WordKey:
        """Without its unit."""
        return key_of(without_unit(spelt_out(_ASIDE.sub(" ", self.name)))) or self.full_key

    def says(self, role: str) -> bool:
        return HEADERS[role].within(self.full_key)


@dataclass(eq=False)
class Labels(ListColumn):
    """A column of text."""

    codes: np.ndarray = field(repr=False)
    """For each row, the position of its value, or -1 if it has none."""
    values: list[str] = field(repr=False)

    @classmethod
    def of(cls, name: str, texts: pd.Series) -> "Labels":
        """Values that differ only in case or in spaces are one."""
        codes, found = pd.factorize(texts)
        written = [" ".join(str(value).split()) for value in found.tolist()]
        merged, _ = pd.factorize(np.array([value.lower() for value in written], dtype=object))
        firsts = np.unique(merged, return_index=True)[1]
        return cls(name, np.append(merged, -1)[codes], [written[first] for first in firsts])

    @cached_property
    def is_identifier(self) -> bool:
        sample = self.values[:_SAMPLE]
        has_digits = all(re.fullmatch(r"\S*\d\S*", value) for value in sample)
        return has_digits or self.key[-1:] in HEADERS["identifier"]

    @property
    def is_unique(self) -> bool:
        return len(self.values) == np.count_nonzero(self.codes >= 0)

    @property
    def is_indexed(self) -> bool:
        return len(self.values) <= _MOST_INDEXED

    def determines(self, other: "Labels") -> bool:
        """Whether each of its values goes with only one of the other column's."""
        pairs = np.unique(self.codes * (len(other.values) + 1) + other.codes)
        return len(pairs) == len(self.values) and 1 < len(other.values) <= len(self.values)

    def where(self, test: Callable[[WordKey], bool]) -> Codes:
        """The values whose keys pass a test."""
        values = self.values if self.is_indexed else []
        return frozenset(code for code, value in enumerate(values) if test(key(value)))

    def meaning(self, role: str) -> Codes:
        """The values that are on a list of `words.yaml`."""
        return self.where(VALUES[role].__contains__) if len(self.values) <= FEW else frozenset()

    def has(self, codes: Codes) -> np.ndarray:
        chosen = np.zeros(len(self.values) + 1, dtype=bool)
        chosen[list(codes)] = True
        return chosen[self.codes]

    @cached_property
    def by_letters(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(squashed("\n".join(self.values)).split("\n"))}

    @cached_property
    def by_stem(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for code, value in enumerate(self.values if self.is_indexed else []):
            for stem in set(key(value)):
                found[stem].append(code)
        return dict(found)

    @cached_property
    def _text(self) -> tuple[str, np.ndarray]:
        """All values in lower case, and where each ends."""
        lowered = [value.lower() for value in self.values]
        return "\n".join(lowered), np.cumsum([len(value) + 1 for value in lowered])

    def containing(self, part: WordKey) -> Codes:
        """The values that have these words in a row."""
        if self.is_indexed:
            near = min((self.by_stem.get(stem, []) for stem in part), key=len)
            return frozenset(code for code in near if holds(key(self.values[code]), part))
        text, ends = self._text
        # A stem may end in an `i` where its word has a `y`.
        words = (
            re.escape(stem.removesuffix("i")) + (r"[a-z]{0,3}" if stem.isalpha() else "") for stem in part
        )
        matches = re.finditer(r"[^\w\n]+".join(words) + r"\b", text)
        starts = [match.start() for match in matches if not text[match.start() - 1 : match.start()].isalnum()]
        return frozenset(np.searchsorted(ends, starts, side="right").tolist())


@dataclass(eq=False)
class AmountColumn(ListColumn):
    """A column of numbers, or what follows from several."""

    values: np.ndarray = field(repr=False)
    unit: Unit
    is_derived: bool = False

    @property
    def is_money(self) -> bool:
        """Or may be, since nothing says what it is."""
        is_bare = self.unit.kind == Kind.NUMBER and not (self.is_quantity or self.is_rate)
        return self.unit.kind in MONEY or is_bare

    @cached_property
    def names_money(self) -> bool:
        roles = (HEADERS[role] for role in ("main", "part", "deduction", "salary", "owed", "signed"))
        is_of_things = self.key[-1:] in HEADERS["things"]
        return any(words.within(self.full_key) for words in roles) and not (
            is_of_things or "total" in self.key[:-1]
        )

    @cached_property
    def is_quantity(self) -> bool:
        """Whether its header names what it counts or measures."""
        is_measured = self.says("unit of measure") or self.says("things")
        is_measured &= not self.names_money and self.unit.kind not in MONEY
        return (self.says("quantity") or is_measured) and not self.is_rate

    @property
    def may_be_counted(self) -> bool:
        """Whether `how many` asks for its sum, as of `Tickets`, and not for the rows that have one."""
        is_whole = self.unit.kind == Kind.NUMBER and not np.nansum(self.values % 1)
        return not (self.is_money or self.is_price) or (is_whole and not self.names_money)

    @property
    def is_rate(self) -> bool:
        """Whether a sum of it means nothing, as with prices."""
        if self.unit.kind in (*PERCENTAGES, Kind.RATIO, Kind.PER_SHARE):
            return True
        words = ("price", "each") if self.unit.kind == Kind.MONEY else ("rate",)
        is_extended = self.is_derived or self.says("extended") or self.key in HEADERS["days"]
        return any(map(self.says, words)) and not (is_extended or self._is_a_margin_in_money)

    @cached_property
    def _is_a_margin_in_money(self) -> bool:
        return self.key[-1:] == key("margin") and bool((self.values > 100).any())

    @property
    def is_price(self) -> bool:
        return self.is_rate and self.says("price") and self.unit.kind not in PERCENTAGES
