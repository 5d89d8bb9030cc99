"""What the search may not offer, however well the other words fit."""

from collections.abc import Sequence

from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import NEUTRAL, stem, stems_of, tokens
from ltmm.answering.search.sought import Sought

_NEGATING = frozenset(stems_of("not non outside excluding except without"))


def is_another_item(line: Line, sought: Sought, glossary: Glossary) -> bool:
    """A standard item's row means just that item: `Accounts receivable` is not the allowance on them."""
    names = (line.label, *line.row.headings[-1:]) if line.row else ()
    bare = (" ".join(token for token in tokens(name) if stem(token) not in NEUTRAL) for name in names)
    term = next((term for name in (*names, *bare) if (term := glossary.named(name))), None)
    if term is None:
        return False
    if sought.terms and term not in sought.terms:
        return True
    own = line.name | line.aside | line.column | line.heading | line.outer
    return not all(any(form <= own for form in word.forms) for word in sought.words if word.is_telling)


def lacks_a_must(line: Line, sought: Sought) -> bool:
    """Other words may be paraphrases. A standard term, a name or a `not` that the line lacks is none."""
    musts: list[Sequence[Stems]] = [term.stem_sets for term in sought.terms if not term.is_metric]
    musts += [word.forms for word in sought.words if word.is_a_name or word.forms[0] & _NEGATING]
    return not all(any(all(map(line.has, form)) for form in forms) for forms in musts)
