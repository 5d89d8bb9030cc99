"""One name of a formula by the search, where the finder has nothing with all of its words."""

from ltmm.answering.language.formula import FigureName
from ltmm.answering.language.words import stems
from ltmm.answering.plans.plan import Found, NotFound, Support
from ltmm.answering.plans.scope import AskedPeriods, Scope
from ltmm.answering.plans.signs import counted
from ltmm.answering.question.marking import Marks, unjoined
from ltmm.answering.search.guards import is_another_item, lacks_a_must
from ltmm.answering.search.model import bundled_search, concordance_for, hits, ranked
from ltmm.answering.search.sought import sought_in
from ltmm.quantities.units import PERCENTAGES, Kind

_LEAST_PROBABILITY = 0.1


def searched_name(
    name: FigureName, periods: AskedPeriods, scope: Scope, marks: Marks, kind: Kind | None
) -> Found:
    """From one line that has all the periods."""
    concordance = concordance_for(scope.company, periods[-1])
    text = " ".join([*sorted(scope.words), *unjoined(name.tokens)])
    sought = sought_in(text, scope.hints.union(stems(unjoined(name.borrowed))), marks, concordance)
    fitting = [
        hit
        for hit in hits(sought, periods[-1], True, concordance)
        if all(period and hit.line.at(period) for period in periods)
        and not lacks_a_must(hit.line, sought)
        and (kind is None or (kind in PERCENTAGES) == (hit.figure.unit.kind in PERCENTAGES))
    ]
    best = next(iter(ranked(fitting, bundled_search())), None)
    if (
        not best
        or best.probability < _LEAST_PROBABILITY
        or is_another_item(best.line, sought, marks.glossary)
    ):
        raise NotFound("nothing in the report fits the question well enough")
    line, term = best.line, sought.terms[0] if len(sought.terms) == 1 else None
    flags = frozenset(["a name found by the search"])
    if not line.row:
        flags |= {"from prose"}
    explained = frozenset(filter(line.has, stems(text.split())))
    return Found(
        [counted(line, figure, term) for period in periods if period and (figure := line.at(period))],
        Support(
            (best.probability,), flags, explained=explained, terms=frozenset([term.name] if term else [])
        ),
    )
