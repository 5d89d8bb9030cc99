"""One name of a formula by the search, where the finder has nothing with all of its words."""

from ltmm.answering.finder.lines import Line
from ltmm.answering.language.formula import Name
from ltmm.answering.language.words import stems, stems_of
from ltmm.answering.plans.plan import Found, NotFound, Support
from ltmm.answering.plans.scope import Periods, Scope
from ltmm.answering.plans.signs import counted
from ltmm.answering.question.marking import Marks, unjoined
from ltmm.answering.search.model import bundled_search, concordance_for, hits, ranked
from ltmm.answering.search.sought import Sought, sought_in
from ltmm.quantities.units import PERCENTAGES, Kind

_LEAST_PROBABILITY = 0.1
_NEGATING = frozenset(stems_of("not non outside excluding except without"))


def _has_what_it_must(line: Line, sought: Sought) -> bool:
    """Other words may be paraphrases. A standard term, a name or a `not` that the line lacks is none."""
    musts = [term.stem_sets for term in sought.terms if not term.is_metric]
    musts += [word.forms for word in sought.words if word.is_a_name or word.forms[0] & _NEGATING]
    return all(any(all(map(line.has, form)) for form in forms) for forms in musts)


def searched_name(name: Name, periods: Periods, scope: Scope, marks: Marks, kind: Kind | None) -> Found:
    """From one line that has all the periods."""
    concordance = concordance_for(scope.company, periods[-1])
    text = " ".join([*sorted(scope.words), *unjoined(name.tokens)])
    sought = sought_in(text, scope.hints.union(stems(unjoined(name.borrowed))), marks, concordance)
    fitting = [
        hit
        for hit in hits(sought, periods[-1], True, concordance)
        if all(period and hit.line.at(period) for period in periods)
        and _has_what_it_must(hit.line, sought)
        and (kind is None or (kind in PERCENTAGES) == (hit.figure.unit.kind in PERCENTAGES))
    ]
    best = next(iter(ranked(fitting, bundled_search())), None)
    if best is None or best.probability < _LEAST_PROBABILITY:
        raise NotFound("nothing in the report fits the question well enough")
    line, term = best.line, sought.terms[0] if len(sought.terms) == 1 else None
    flags = frozenset(["a name found by the search", *["from prose"] * (not line.row)])
    explained = frozenset(filter(line.has, stems(text.split())))
    return Found(
        [counted(line, figure, term) for period in periods if period and (figure := line.at(period))],
        Support(
            (best.probability,), flags, explained=explained, terms=frozenset([term.name] if term else [])
        ),
    )
