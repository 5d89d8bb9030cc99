"""Inline XBRL: what a filing's tags say of its numbers and of itself.

An HTML parser reads the file, so names are in lower case and keep their prefixes.
"""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from lxml import etree

from ltmm.quantities.amounts import read_amount
from ltmm.reports.layout import Cover, Tag, tidy

NUMBER = "ix:nonfraction"
_FISCAL_MONTHS = {"Q1": 3, "Q2": 6, "Q3": 9, "Q4": 12, "FY": 12}


class _Context(NamedTuple):
    start: date | None
    end: date
    members: tuple[str, ...]


def _text(element: etree._Element) -> str:
    return tidy("".join(element.itertext()))


def _context(element: etree._Element) -> _Context | None:
    parts = [(part.tag.rpartition(":")[2], part) for part in element.iterdescendants(etree.Element)]
    members = tuple(_text(part) for name, part in parts if name in ("explicitmember", "typedmember"))
    try:
        dates = {
            name: date.fromisoformat(_text(part)[:10])
            for name, part in parts
            if name in ("startdate", "enddate", "instant")
        }
        return _Context(dates.get("startdate"), dates.get("instant") or dates["enddate"], members)
    except (ValueError, KeyError):
        return None


class Tags:
    """A filing's contexts and units, which its tagged numbers refer to."""

    def __init__(self, root: etree._Element) -> None:
        self._contexts = {e.get("id"): _context(e) for e in root.iter("xbrli:context", "context")}
        self._units = {
            unit.get("id"): "/".join(
                _text(measure).rpartition(":")[2] for measure in unit.iter("xbrli:measure", "measure")
            )
            for unit in root.iter("xbrli:unit", "unit")
        }
        self._facts = [e for e in root.iter("ix:nonnumeric") if e.get("name", "").startswith("dei:")]

    def tag(self, element: etree._Element) -> Tag | None:
        """None for a number in words, or one whose tag is incomplete."""
        context = self._contexts.get(element.get("contextref"))
        mark = "," if re.search("comma-?decimal", element.get("format", "")) else "."
        amount = read_amount(_text(element), mark)
        power = element.get("scale", "0")
        if not (context and amount and re.fullmatch(r"-?\d\d?", power)):
            return None
        size = abs(amount.times(Decimal(10) ** int(power)))
        value = -size if element.get("sign") == "-" else size
        unit = self._units.get(element.get("unitref"), "")
        return Tag(element.get("name", ""), value, unit, *context, power=int(power))

    def cover(self) -> Cover | None:
        def facts(name: str) -> list[etree._Element]:
            return [fact for fact in self._facts if fact.get("name") == f"dei:{name}"]

        def first(name: str) -> str:
            return next(map(_text, facts(name)), "")

        if not self._facts:
            return None
        year = first("DocumentFiscalYearFocus")
        # The fact's own text is a date in any format, and its context ends on that date.
        contexts = (self._contexts.get(fact.get("contextref")) for fact in facts("DocumentPeriodEndDate"))
        return Cover(
            first("EntityRegistrantName"),
            tuple(dict.fromkeys(map(_text, facts("TradingSymbol")))),
            int(year) if year.isdecimal() else None,
            _FISCAL_MONTHS.get(first("DocumentFiscalPeriodFocus")),
            next((context.end for context in contexts if context), None),
        )
