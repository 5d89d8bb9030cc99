"""Headers that only name scenarios, and take their periods from the block above or the band beside."""

from collections import Counter

from ltmm.quantities.phrases import phrases
from ltmm.reports.books.scenarios import is_only_scenarios, split_scenario
from ltmm.reports.columns import AlignedTable


def with_bands_spread(levels: list[list[str]]) -> list[list[str]]:
    """An unmerged `YTD` stands over its `Actual` alone, though each band has a `Budget` too."""
    bare = Counter(own[0] for own in levels if len(own) == 1)
    banded = [own for own in levels if len(own) > 1 and is_only_scenarios(own[-1])]
    if len(banded) < 2 or not any(count > 1 and is_only_scenarios(text) for text, count in bare.items()):
        return levels
    found: list[list[str]] = []
    for own in levels:
        spread = [*found[-1][:-1], *own] if found and len(own) == 1 and not phrases(own[0]) else own
        found.append(own if spread in found else spread)
    return found


def with_periods_of(above: AlignedTable, parts: AlignedTable) -> AlignedTable:
    """As a row `Act | Act | Fcst` has those of the header `Jan | Feb | Mar` further up."""
    texts = [text for own in parts.levels for text in own]
    only_scenarios = bool(texts) and all(is_only_scenarios(text) and not phrases(text) for text in texts)
    is_dated = 2 * sum(bool(phrases(text)) for text in above.header[1:]) > len(above.levels)
    if not (only_scenarios and is_dated and len(parts.levels) == len(above.levels)):
        return parts
    levels = [
        [*filter(None, (split_scenario(text)[1] for text in upper)), *own]
        for upper, own in zip(above.levels, parts.levels, strict=True)
    ]
    return AlignedTable([parts.header[0], *map(" ".join, levels)], parts.lines, levels)
