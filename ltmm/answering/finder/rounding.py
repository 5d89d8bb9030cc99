"""Telling whether two figures are one amount, though one of them is rounded."""

from ltmm.quantities.units import PERCENTAGES
from ltmm.reports.figures import Figure

# A rounded figure stands for an exact one only if it is this close too.
_CLOSE = 0.03
# An amount whose last digit is more than this share of it is only a rough one.
_ROUGH = 0.005
# Rounding moves a value by half its last digit, and a little more is allowed for.
_MOST_ROUNDING = 0.55


def resolution(figure: Figure) -> float:
    """What the last printed digit stands for."""
    printed = abs(figure.value) * (100 if figure.unit.kind in PERCENTAGES else 1 / figure.unit.scale)
    places = len(f"{printed:.6f}".rstrip("0").partition(".")[2])
    return 10.0**-places * (0.01 if figure.unit.kind in PERCENTAGES else figure.unit.scale)


def is_rough(figure: Figure) -> bool:
    return figure.unit.scale > 1 and resolution(figure) > _ROUGH * abs(figure.value)


def rounds_to(value: float, figure: Figure) -> bool:
    difference = abs(abs(value) - abs(figure.value))
    return difference <= _MOST_ROUNDING * resolution(figure)


def agree(first: Figure, second: Figure) -> bool:
    """Whether two figures are one amount, whatever their signs and however they are rounded."""
    difference = abs(abs(first.value) - abs(second.value))
    if not difference:
        return True
    is_close = difference <= _CLOSE * abs(first.value)
    return is_close and (rounds_to(first.value, second) or rounds_to(second.value, first))
