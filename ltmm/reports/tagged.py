"""Letting inline XBRL tags overrule what was inferred from the page."""

import math

from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.units import Kind, Unit, currency_of
from ltmm.reports.figures import Document, Figure, Table
from ltmm.reports.layout import Tag

_DAYS_IN_A_MONTH = 30.44


def tag_period(tag: Tag, calendar: Calendar) -> Period:
    months = round((tag.end - tag.start).days / _DAYS_IN_A_MONTH) if tag.start else 0
    return calendar.period(tag.end, months)


def _tag_unit(tag: Tag, inferred: Unit) -> Unit:
    measure, _, per = tag.unit.partition("/")
    scale = 10 ** max(tag.power, 0)
    if len(measure) == 3 and measure.isupper():
        return Unit(Kind.PER_SHARE if per == "shares" else Kind.MONEY, currency_of(measure), scale)
    if tag.power < 0:
        return Unit(Kind.POINTS if inferred.kind is Kind.POINTS else Kind.PERCENT)
    if measure != "pure":
        return Unit(Kind.COUNT, scale=scale)
    return inferred if inferred.kind in (Kind.PERCENT, Kind.RATIO, Kind.DAYS) else Unit(scale=scale)


def _trust(figure: Figure, tag: Tag, document: Document) -> None:
    figure.unit = _tag_unit(tag, figure.unit)
    figure.value = math.copysign(tag.value, figure.value)
    period = tag_period(tag, document.calendar)
    # A payment that falls due in a later year is tagged with the date of the balance sheet.
    falls_due = (
        figure.period and not period.length and figure.period.length and figure.period[:2] > period[:2]
    )
    if not (falls_due and period[:2] == (document.period or period)[:2]):
        figure.period = period


def apply_tags(document: Document) -> None:
    for item in document.items:
        rows = [row.figures for row in item.rows] if isinstance(item, Table) else [item.figures]
        for figure in (figure for row in rows for figure in row):
            if figure and figure.tag:
                _trust(figure, figure.tag, document)
