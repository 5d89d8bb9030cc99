"""A block of a sheet whose header only names scenarios, under the months of the block above."""

from ltmm.quantities.phrases import phrases
from ltmm.reports.books.scenarios import is_only_scenarios, split_scenario
from ltmm.reports.columns import Parts


def with_periods_of(above: Parts, parts: Parts) -> Parts:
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
    return Parts([parts.header[0], *map(" ".join, levels)], parts.lines, levels)
