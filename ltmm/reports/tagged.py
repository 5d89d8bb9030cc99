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
    # Filers forget the scale of a percentage, whose sign leaves no doubt.
    if "%" not in figure.text:
        figure.unit = _tag_unit(tag, figure.unit)
        figure.value = math.copysign(tag.value, figure.value)
    period, inferred = tag_period(tag, document.calendar), figure.period
    # A payment that falls due in a later year is tagged with the date of the balance sheet.
    is_now = document.period and period == document.period._replace(length=0)
    if not (is_now and inferred and inferred.length and inferred[:2] > period[:2]):
        figure.period = period


def _lend_to_column(figures: list[Figure], inferred_scales: dict[Figure, int]) -> None:
    """What all the tags of a column agree on mends its untagged figures too."""
    tagged = [figure for figure in figures if figure.tag]
    periods = {figure.period for figure in tagged}
    money = [figure for figure in tagged if figure.unit.kind is Kind.MONEY and figure.value]
    corrections = {(inferred_scales[figure], figure.unit) for figure in money}
    for figure in (figure for figure in figures if not figure.tag):
        if not figure.period and len(periods) == 1:
            [figure.period] = periods
        if len(corrections) == 1 and figure.unit.kind in (Kind.MONEY, Kind.NUMBER):
            [(inferred_scale, unit)] = corrections
            if figure.unit.scale == inferred_scale and unit.scale != inferred_scale:
                figure.value, figure.unit = figure.value / inferred_scale * unit.scale, unit


def apply_tags(document: Document) -> None:
    for item in document.items:
        inferred_scales = {figure: figure.unit.scale for figure in item.figures if figure.tag}
        for figure in inferred_scales:
            if figure.tag:
                _trust(figure, figure.tag, document)
        if inferred_scales and isinstance(item, Table):
            for column in zip(*(row.figures for row in item.rows), strict=True):
                _lend_to_column([figure for figure in column if figure], inferred_scales)
