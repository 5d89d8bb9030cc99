"""What an element's inline style says about the text in it."""

import re
from functools import lru_cache
from typing import NamedTuple

_POINTS_PER = {"pt": 1, "px": 0.75, "em": 10, "in": 72, "cm": 28.3, "mm": 2.83, "%": 5}
_LENGTH = re.compile(rf"(-?\d*\.?\d+)({'|'.join(_POINTS_PER)})")
# Which of one to four lengths is the left one.
_LEFT_OF = {1: 0, 2: 1, 3: 1, 4: 3}
# In points. Less than this only adjusts the spacing of letters, or a line's height.
_SLIGHT = 1.0


class InlineStyle(NamedTuple):
    hidden: bool
    display: str
    set_apart: bool
    """Whether it has a gap before it, as wide as a space or wider."""
    raised: bool
    emphasis: frozenset[str]
    """Any of bold, italic and underlined."""
    size: float
    indent: float
    """Of the first line, in points."""
    breaks_before: bool
    breaks_after: bool


def _points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS_PER[match[2]] if match else 0.0


def _left(rules: dict[str, str], name: str) -> float:
    sides = rules.get(name, "0").split()[:4] or ["0"]
    return _points(rules.get(f"{name}-left", sides[_LEFT_OF[len(sides)]]))


@lru_cache(maxsize=2**12)
def read_style(text: str) -> InlineStyle:
    pairs = (rule.partition(":") for rule in text.lower().replace("!important", "").split(";"))
    rules = {name.strip(): value.strip() for name, _, value in pairs}
    font = rules.get("font", "")
    emphases = {
        "bold": rules.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900") or "bold" in font,
        "italic": rules.get("font-style") == "italic" or "italic" in font,
        "underlined": "underline" in rules.get("text-decoration", ""),
    }
    display, gap = rules.get("display", ""), _left(rules, "padding") + _left(rules, "margin")
    return InlineStyle(
        hidden=display == "none" or rules.get("visibility") in ("hidden", "collapse"),
        display=display,
        set_apart=gap > _SLIGHT or (display == "inline-block" and _points(rules.get("width", "")) > _SLIGHT),
        raised=rules.get("vertical-align") == "super" or _points(rules.get("top", "")) < -_SLIGHT,
        emphasis=frozenset(name for name, present in emphases.items() if present),
        size=_points(rules.get("font-size", "")),
        indent=gap + _points(rules.get("text-indent", "")),
        breaks_before=rules.get("page-break-before") == "always" or rules.get("break-before") == "page",
        breaks_after=rules.get("page-break-after") == "always" or rules.get("break-after") == "page",
    )
