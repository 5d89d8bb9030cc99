"""How well a printed figure fits a question's words, as named features."""

import math
from itertools import pairwise

from ltmm.answering.finder.features import TOTAL, VARIANTS
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.rounding import is_rough
from ltmm.answering.language.words import PLACES, stems_of
from ltmm.answering.network import NamedFeatures
from ltmm.answering.search.concordance import Concordance
from ltmm.answering.search.sought import Sought, WeightedWord
from ltmm.quantities.periods import Period
from ltmm.reports.figures import Figure

_CHANGES = frozenset(stems_of("change growth increase decrease variance"))


def _reaches(line: Line) -> dict[str, Stems]:
    """Ever wider circles of words around the figure."""
    if line.row:
        circles = {
            "row": line.name | line.aside,
            "column": line.column,
            "heading": line.heading | line.outer,
            "title": line.title,
            "caption": line.caption | line.totals,
        }
    else:
        circles = {
            "nearest words": line.lead | line.aside,
            "clause": line.name,
            "sentence": line.heading,
            "section": line.title,
            "sentence before": line.outer | line.caption,
        }
    reached: Stems = frozenset()
    return {name: (reached := reached | stems) for name, stems in circles.items()}


def _word_features(words: list[WeightedWord], reaches: dict[str, Stems]) -> NamedFeatures:
    features: NamedFeatures = {}
    whole, left = sum(word.weight for word in words) or 1, words
    for depth, (place, stems) in enumerate(reaches.items()):
        here = [word for word in left if any(form <= stems for form in word.forms)]
        left = [word for word in left if word not in here]
        features[f"weight in {place}"] = sum(word.weight for word in here) / whole
        features["only by another form"] = features.get("only by another form", 0) + sum(
            word.weight / whole for word in here if not word.forms[0] <= stems
        )
        if depth == 2:
            features["telling words not near"] = min(sum(word.is_telling for word in left), 3)
            features["names not near"] = min(sum(word.is_a_name for word in left), 2)
            features["weight found near"] = whole - sum(word.weight for word in left)
    telling = [word for word in words if word.is_telling]
    missing = [word for word in left if word.is_telling]
    return features | {
        "weight missing": sum(word.weight for word in left) / whole,
        "no telling word missing": not missing,
        "known words missing": min(sum(word.is_known for word in missing), 3),
        "names missing": min(sum(word.is_a_name for word in missing), 2),
        "rarest word missing": max((word.weight for word in missing if word.is_known), default=0),
        "last word missing": bool(telling) and telling[-1] in missing,
    }


def _unasked_features(sought: Sought, line: Line, concordance: Concordance) -> NamedFeatures:
    asked = concordance.index.own_words.union(*(form for word in sought.words for form in word.forms))
    parts = {"row": line.name, "column": line.column, "heading": line.heading, "title": line.title}
    unasked = {name: stems - asked for name, stems in (parts if line.row else {"clause": line.name}).items()}
    features: NamedFeatures = {
        f"unasked in {name}": math.log1p(sum(map(concordance.rarity, stems - sought.around)))
        for name, stems in unasked.items()
    }
    own = frozenset().union(*unasked.values())
    return features | {
        "all of the row is asked": bool(line.row) and not unasked["row"],
        "unasked variant": bool(own & VARIANTS),
        "unasked place": bool(own & PLACES),
        "in the other sentences": min(len(own & sought.around), 3),
    }


def search_features(
    sought: Sought, line: Line, figure: Figure, period: Period | None, concordance: Concordance
) -> NamedFeatures:
    index, size = concordance.index, abs(figure.value)
    pairs = sought.pairs.intersection(pairwise(stems_of(line.label)))
    return {
        **sought.cues,
        **_word_features(sought.words, _reaches(line)),
        **_unasked_features(sought, line, concordance),
        f"is {figure.unit.kind.name.lower()}": 1.0,
        "has a scale": figure.unit.scale > 1,
        "pairs of words": min(len(pairs), 3),
        "in a row": bool(line.row),
        "in a statement": line.statement is not None,
        "in a term's statement": line.statement is not None
        and any(term.statement == line.statement for term in sought.terms),
        "a total": bool(line.row and (line.row.is_total or TOTAL & (line.name | line.column))),
        "a move": line.is_change or bool(line.row and _CHANGES & (line.name | line.column)),
        "later in its sentence": math.log1p(line.rank),
        "value recurs": math.log(max(index.tables_with_value[size], 1)) if size else 0.0,
        "zero": not size,
        "few digits": is_rough(figure),
        "undated": figure.period is None,
        "a balance": bool(figure.period and not figure.period.length),
        "of another day": bool(period and figure.period and figure is not line.at(period)),
    }
