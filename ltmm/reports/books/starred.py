"""Periods whose footnote says that they are no actuals, as `* forecast` does of `Mar*`."""

import re

from ltmm.quantities.phrases import MONTH, without_periods
from ltmm.reports.books.scenarios import Scenario, split_scenario
from ltmm.reports.layout import Cell, GridRow

_MARK = r"(?P<mark>\*{1,3}|[†‡])"
_NOTE = re.compile(rf"(?i)\(?(?:(?:notes?|key):? )?{_MARK}(?P<text>[^*†‡]{{3,120}})")
_MARKED = re.compile(rf"(?P<text>[^*†‡]+?) ?{_MARK}")
_FILLER = re.compile(
    rf"(?i)\b(?:denotes?|indicates?|marks?|is|are|an?|and|to|only|figures?|numbers?|months?|quarters?|{MONTH})\b"
)
_CLAUSE_END = re.compile(r"[,;(]| [-–—] ")


def _scenario_of(note: str) -> Scenario | None:
    """`Includes a sale above forecast` only mentions one."""
    words = _FILLER.sub("", without_periods(_CLAUSE_END.split(note)[0])).strip(" =:.-–)")
    scenario, rest = split_scenario(words)
    return None if rest else scenario


def with_noted_scenarios(rows: list[GridRow]) -> list[GridRow]:
    notes = (_NOTE.fullmatch(row[0].text) for row in rows if len(row) == 1)
    meant = {note["mark"]: scenario for note in notes if note and (scenario := _scenario_of(note["text"]))}

    def named(cell: Cell) -> Cell:
        match = _MARKED.fullmatch(cell.text)
        if not (match and match["mark"] in meant):
            return cell
        is_a_period = (
            re.fullmatch(rf"(?i){MONTH}\W*\d*", match["text"]) or not without_periods(match["text"]).strip()
        )
        return cell._replace(text=f"{match['text']} {meant[match['mark']]}") if is_a_period else cell

    return [list(map(named, row)) for row in rows] if meant else rows
