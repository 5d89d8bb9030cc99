"""Orders that change the figure which is then asked about: `Strip out X`, `add X back to Y`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ltmm.answering.language.formula import Arithmetic, FigureName, Formula
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.marking import Marks, has_content

_IF = r"(?:^|(?<=, )(?=leaving|stripping|taking))(?:if (?:you|we|i) )?"
_PART = r"(?:only |just )?(?:the whole )?(?P<part>[^,]+?)"
_END = (
    r"(?: (?:in|for) (?:both|each|either)\b[^,]*?)?"
    r"(?= ,| and (?:then )?(?:give|tell|show|recompute|compute|calculate|what)\b| \?|$)"
)
_ORDERS = [
    (re.compile(rf"{_IF}{verbs}(?: (?:{link}) (?P<whole>[^,]+?))?{_END}"), operator)
    for verbs, link, operator in (
        (
            rf"(?:(?:strip|stripping|take|taking|back|leave|leaving) out|remove|exclude) {_PART}",
            "of|from",
            "exclude",
        ),
        (rf"(?:strip|take|back|leave) {_PART} out", "of|from", "exclude"),
        (rf"add back {_PART}", "to|into", "add"),
        (rf"add {_PART} back", "to|into", "add"),
    )
]
_A_CHARGE = re.compile(
    r"(?<![a-z])(?:charges?|impairments?|amortization|provisions?|expenses?|costs?|compensation|"
    r"restructuring)\b"
)
_THE_REST = re.compile(r"\b(?:of )?(?:the (?:rest|remainder)(?: of)?|what is left)\b")
_ASKS_AFTER_AN_ORDER = re.compile(rf"{cues.GROWTH.pattern}|margin\b")
_REFERS = re.compile(r"(?:its?|their|that|those|them)\b")
_MARGIN = re.compile(r"(?P<profit>\S*(?:ebit\w*|profit|income|earnings)) margin\b")
_BASE = re.compile(r"(?:, )?\bon (?=(?:total|adjusted|gross)[ _])(?P<base>[^,]*(?:revenue|sales)[^,]*)")
_LEFT_OUT = re.compile(r"(?:, )?\b(?:excluding|without|before) (?P<part>[^,]+)")


class Adjustment(NamedTuple):
    part: str
    whole: str
    """Empty if it is whatever the question asks about."""
    operator: str

    def of(self, measure: Formula, marks: Marks) -> Formula | None:
        """The measure with the part left out or added back. Of a margin, that changes the profit alone."""
        part = FigureName(tuple(token for token in self.part.split() if token[0] != "@"))
        if not isinstance(measure, FigureName):
            if not (isinstance(measure, Arithmetic) and measure.operator == "divide" and self.is_a_charge):
                return None
            return Arithmetic("divide", Arithmetic(self.operator, measure.left, part), measure.right)
        if margin := _as_a_quotient(" ".join(measure.tokens), marks):
            return self.of(margin, marks)
        return Arithmetic(self.operator, measure, FigureName(part.tokens, borrowed=measure.tokens))

    @property
    def is_a_charge(self) -> bool:
        return self.operator == "add" or bool(_A_CHARGE.search(self.part))


def _order(sentence: str) -> tuple[str, Adjustment] | None:
    """What is left of a sentence without such an order, and the order."""
    for pattern, operator in _ORDERS:
        if order := pattern.search(sentence):
            rest = f"{sentence[: order.start()]} {sentence[order.end() :]}".strip(" ,")
            return rest.removeprefix("and "), Adjustment(order["part"], order["whole"] or "", operator)
    return None


def _named_before(part: str, sentence: str, marks: Marks) -> str:
    """The `it` of `remove it` is the first of the report's names in the sentence before."""
    if not (_REFERS.match(part) and (labels := marks.labels_in(sentence))):
        return part
    start, end = labels[0]
    return " ".join([*sentence.split()[start:end], *part.split()[1:]])


def without_adjustment(sentences: list[str], marks: Marks) -> tuple[list[str], Adjustment | None]:
    """An order is taken out if the figure is then asked about. With more steps, it is a formula."""
    for position, sentence in enumerate(sentences):
        if not (order := _order(sentence)):
            continue
        (rest, adjustment), before = order, sentences[:position]
        after = [cues.without(text, _THE_REST) for text in (rest, *sentences[position + 1 :])]
        ordered, asked = f"{adjustment.part} {adjustment.whole}", " ".join(after)
        is_clear = not adjustment.whole and (adjustment.operator == "add" or marks.parts_in(adjustment.part))
        is_asked_about = _ASKS_AFTER_AN_ORDER.search(asked) or (is_clear and marks.names_a_term(asked))
        if OPERATORS.search(f" {ordered} {asked}") or not is_asked_about:
            break
        if period := re.search(r"@p\d+", ordered):
            after = [re.sub(r"\bover (@p\d+)", rf"from \1 to {period[0]}", text) for text in after]
        part = _named_before(adjustment.part, " ".join(before[-1:]), marks)
        return [*before, " ".join(re.findall(r"@\w+", ordered)), *after], adjustment._replace(part=part)
    return sentences, None


def _as_a_quotient(text: str, marks: Marks) -> Arithmetic | None:
    """A margin as the profit and the revenue of the same part of the company."""
    for token in text.split():
        term = marks.glossary.named(token.replace("_", " "))
        match term.formulas[:1] if term and token != "margin" else None:
            case [Arithmetic("divide", FigureName(profit), FigureName(("revenue",)))]:
                return _over_revenue(text.replace(token, " "), "_".join(profit))
    margin = _MARGIN.search(text)
    return _over_revenue(text.replace(margin[0], " "), margin["profit"]) if margin else None


def _over_revenue(around: str, profit: str) -> Arithmetic:
    words = " , ".join(filter(has_content, around.split(","))).split()
    own = [token for token in words if token not in ("adjusted", "segment")]
    return Arithmetic("divide", FigureName((*words, profit)), FigureName((*own, "revenue")))


def adjusted_margins(text: str, marks: Marks) -> Iterator[Formula]:
    """Margins that are not their usual formula: on another base, before a charge, or of several parts."""
    base, left_out = _BASE.search(text), _LEFT_OUT.search(text)
    plain = cues.without(text, _LEFT_OUT, _BASE, cues.SUM)
    are_combined = cues.SUM.search(text) and " and " in plain and len(marks.parts_in(plain)) > 1
    if not (base or left_out or are_combined) or not (margin := _as_a_quotient(plain, marks)):
        return
    if base and isinstance(margin.right, FigureName):
        part = [token for token in margin.right.tokens[:-1] if has_content(token)]
        margin = replace(margin, right=FigureName((*part, *base["base"].split())))
    if not left_out:
        yield margin
    elif adjusted := Adjustment(left_out["part"], "", "exclude").of(margin, marks):
        yield adjusted
