"""What a question asks for: a measure over periods, two of them compared, or a choice among several."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ltmm.answering.language.formula import Constant, FigureName, Formula, Function, names, with_names
from ltmm.answering.question import cues
from ltmm.answering.question.adjusting import adjusted_margins
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.marking import Marks, has_content, numbers_of
from ltmm.answering.question.measures import Measure, measures
from ltmm.answering.question.scenarios import Variance
from ltmm.answering.question.timing import Timing, read_timing
from ltmm.answering.question.weeks import Weeks
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario


class Operation(StrEnum):
    VALUE = "value"
    CHANGE = "change"
    GROWTH = "growth"
    GROWN = "grown"
    """`How much did it grow?` wants a rate for a flow such as sales, and an amount for a balance."""
    CONTRIBUTION = "contribution"
    """A part's change as a share of the whole's."""
    COMPOUND_GROWTH = "compound growth"
    SUM = "sum"
    AVERAGE = "average"
    HIGHEST = "highest"
    LOWEST = "lowest"


_CONTRIBUTION = re.compile(
    rf"(?<!as a )\b(?:{cues.SHARE}|how much) of "
    rf"(?:\S+ ){{0,5}}?(?P<move>growth|increase|decline|decrease|change)\b(?! from| between)"
)
_HOW_IT_MOVED = re.compile(r"(?:by )?how (?:much |many \w+ (?:points )?)?(?:did|has|have)\b|did\b")
_OF_GROWTH = re.compile(
    r"\bgrowth(?: rate)? (?=change\b|accelerate|decelerate|slow|improve)"
    r"|(?<=change in )(?P<what>(?:\S+ ){1,3})growth(?: rate)?\b"
)
_IN_ALL = re.compile(rf"{cues.TOTAL.pattern}|\btotal_|\bacross\b")
_ACROSS = re.compile(rf"\bacross (?:the )?@p|@p\d+ (?:{cues.SUM.pattern})")
_SINCE = re.compile(r"\bhow (?:much|many|far)\b.*\bha(?:s|ve)\b.*\bsince (?:the )?@p")
_BY_HOW_MUCH = re.compile(r"\bby (?:how (?:much|many)|what percent)\b(?! did| does| do\b)")
_HYPOTHETICAL = re.compile(r"(.*\bwould\b.*?)( (?:without|before) .*)")
_COUNTS_A_CHANGE = re.compile(r"^(?!.*\bby\b).*\bhow many (?!percent|basis|points|days|turns|times|cents)")
_A_PROFIT = re.compile(r"ebi|oib|ffo|noi|profit|income|earnings|cash|contribution")
_TIMES = re.compile(r"\bhow many times\b")
_MINUS = re.compile(r"(?<!much )(?<!many )\bless (?!than)")
# A segment that `lost $5 million` made a loss. Only what is named, such as sales or customers, can fall.
_LOSES = re.compile(r"\b(?:lose|lost|burn(?:ed|t)?)\b")
_OVER_PERIODS = {
    Operation.AVERAGE: cues.AVERAGE,
    Operation.HIGHEST: cues.HIGHEST,
    Operation.LOWEST: cues.LOWEST,
}
CHANGES = (
    Operation.CHANGE,
    Operation.GROWTH,
    Operation.GROWN,
    Operation.CONTRIBUTION,
    Operation.COMPOUND_GROWTH,
)


@dataclass(frozen=True)
class Request:
    measure: Formula | None
    """None if it must come from an earlier question, or from the other side of a comparison."""
    operation: Operation = Operation.VALUE
    timing: Timing = field(default_factory=Timing)
    companies: tuple[int, ...] = ()
    kind: Kind | None = None
    """What the measure must come to."""
    flags: frozenset[str] = frozenset()
    """How it was read, as evidence for the chooser."""
    scenario: Scenario | None = None
    variance: Variance | None = None
    """If it is not the measure itself that is wanted."""
    weeks: Weeks | None = None
    by_size: bool = False
    """Whether a measure that is named as a loss counts as positive."""


@dataclass(frozen=True)
class Comparison:
    operator: str
    """`greater`, `subtract`, or `growth` of the left over the right."""
    left: Request
    right: Request | Constant
    is_reversed: bool = False
    """Whether the question asks how far the left is below the right."""


@dataclass(frozen=True)
class ChoiceRequest:
    request: Request
    among: str
    """`periods`, `companies`, `names`, or the `parts` of the company that the report lists."""
    wants_largest: bool
    options: tuple[str, ...] = ()
    """The names, or the words for the sort of part: `operating segments`."""
    count: int = 0
    rank: int = 1
    only_one: bool = False
    """Whether it asks which one rose or fell at all."""
    winner: str = field(default="", compare=False)
    """Once it is answered, for a follow-up."""


@dataclass(frozen=True)
class Count:
    """In how many periods, or for how many parts, a measure is above a threshold, or below it."""

    request: Request
    threshold: Constant
    is_below: bool
    length: int
    """Of the periods, in months."""
    parts: str = ""
    """The words for the sort of part, if parts are counted: `operating segments`."""


Reading = Request | Comparison | ChoiceRequest | Count


def _change(text: str, instructions: str, wants_money: bool) -> tuple[Operation, str]:
    """Whether a change is wanted as an amount or as a rate, and the text without the words that say so."""
    is_growth = cues.GROWTH.search(text) or (cues.OVER_A_YEAR.search(text) and not cues.CHANGE.search(text))
    is_growth = is_growth and not re.search(r"\bhow many\b|(?<!value )\badd(?:ed)?\b", text)
    # `as a percent of sales` belongs to the measure.
    rest, in_percent = re.subn(r"\bpercent\b(?! of| points?)(?: wise| terms)?", " ", text)
    in_points = cues.IN_POINTS.search(f"{text} {instructions}")
    in_money = wants_money or cues.IN_MONEY.search(f"{text} {instructions}")
    as_rate = not in_points and (
        in_percent or cues.IN_PERCENT.search(instructions) or (is_growth and not in_money)
    )
    moves = (
        cues.RISE,
        cues.FALL,
        cues.CHANGE,
        cues.GROWTH,
        cues.OVER_A_YEAR,
        cues.AGAINST,
        cues.MORE,
        cues.LESS,
    )
    rest = cues.without(cues.without(text, cues.IN_POINTS) if in_points else rest, *moves, cues.HOW_MANY)
    if (
        as_rate
        and cues.HOW_MUCH_GROWN.search(text)
        and not (in_percent or cues.IN_PERCENT.search(instructions))
    ):
        return Operation.GROWN, rest
    return Operation.GROWTH if as_rate else Operation.CHANGE, rest


class RequestReader:
    def __init__(self, marks: Marks, instructions: str = "", wants_money: bool = False) -> None:
        self.marks, self.instructions, self.wants_money = marks, instructions, wants_money

    def _operations(self, text: str, timing: Timing) -> Iterator[tuple[Operation, str]]:
        several = len(timing.phrases) > 1 or timing.count > 1
        is_extreme = timing.step and any(cue.search(text) for cue in _OVER_PERIODS.values())
        is_a_loss = is_extreme or not (cues.HOW_MANY.search(text) or self.marks.names_a_term(text))
        asked = _HYPOTHETICAL.sub(r"\1", text)  # What is left out may be named a `reduction`.
        moves = any(
            cue.search(_LOSES.sub("", asked) if is_a_loss else asked)
            and not (is_extreme and cue is cues.RISE)
            for cue in (cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH, cues.OVER_A_YEAR)
        )
        compares = (
            cues.AGAINST.search(text)
            or re.search(r"\bover (?=@p|$)", text)
            or cues.MORE.search(text.replace("over", ""))
            or cues.LESS.search(text)
        )
        if (contribution := _CONTRIBUTION.search(text)) and not _HOW_IT_MOVED.match(text):
            yield (
                Operation.CONTRIBUTION,
                cues.without(
                    text[: contribution.start("move")] + text[contribution.end() :], cues.OVER_A_YEAR
                ),
            )
            return
        if cues.COMPOUND.search(text) or (several and cues.AVERAGE.search(text) and cues.GROWTH.search(text)):
            yield (
                Operation.COMPOUND_GROWTH,
                cues.without(text, cues.COMPOUND, cues.AVERAGE, cues.GROWTH, cues.IN_PERCENT),
            )
            return
        is_dated = (
            len(timing.phrases) > 1
            or timing.months_back
            or (timing.since and not re.search(r"\bwhat was it\b", text))
        )
        is_otherwise_compared = any(cue.search(text) for cue in (cues.SUM, _MINUS, _TIMES))
        # `By what percent?` follows a sentence that says what moved.
        moves = moves or bool(
            _BY_HOW_MUCH.search(text) and not has_content(_BY_HOW_MUCH.sub(" ", text).replace("over", ""))
        )
        if moves or (compares and is_dated and not is_otherwise_compared):
            yield _change(text, self.instructions, self.wants_money)
            return
        text = cues.without(text, cues.RISE) if is_extreme else text
        undated = cues.without(text, cues.AGAINST) if len(timing.phrases) < 2 and timing.since else text
        named = [(operation, cue) for operation, cue in _OVER_PERIODS.items() if cue.search(text)]
        if timing.step and not named:  # `How much do we spend a month?`
            yield Operation.AVERAGE, undated
        for operation, cue in named:
            yield operation, cues.without(re.sub(r"\b(?:simple|plain|yearly)\b", " ", undated), cue)
        is_summed = several and (cues.SUM.search(text) or _IN_ALL.search(text))
        if (is_summed or "cumulative" in text) and not named:
            yield Operation.SUM, undated
            if timing.since and len(timing.phrases) == 1 and not cues.AGAINST.search(text):
                return
        # `2024 sales over average assets of 2023 and 2024` has several periods, and is one value.
        is_over_periods = (several or timing.step) and named
        if (not is_over_periods or OPERATORS.search(text)) and not (several and _ACROSS.search(text)):
            yield Operation.VALUE, undated

    def _request(self, operation: Operation, measure: Measure, timing: Timing, text: str) -> Request:
        """Periods and companies are the whole request's, unless its names each have their own."""
        formula: Formula | None = measure.formula
        parts = [" ".join(name.tokens) for name in names(measure.formula)]
        own = {}
        for kind in "pc":
            named = [numbers for part in parts if (numbers := numbers_of(part, kind))]
            own[kind] = len(set(named)) > 1 and (kind == "c" or operation == Operation.VALUE)

        def unmarked(name: FigureName) -> FigureName:
            return replace(
                name,
                tokens=tuple(
                    t for t in name.tokens if not (mark := re.fullmatch(r"@([pc])\d+", t)) or own[mark[1]]
                ),
            )

        formula = with_names(measure.formula, unmarked)
        if isinstance(formula, FigureName) and not self.names_something(formula):
            formula = None
        if own["p"]:
            timing = replace(timing, phrases=timing.phrases[:1])
        return Request(
            formula,
            operation,
            timing,
            numbers_of(text, "c")[: 1 if own["c"] else None],
            measure.kind,
            measure.flags,
        )

    def names_a_term(self, formula: Formula) -> bool:
        return any(self.marks.names_a_term(" ".join(name.tokens), or_implies=True) for name in names(formula))

    def names_something(self, name: FigureName) -> bool:
        text = " ".join(name.tokens)
        return has_content(text) or self.names_a_term(name) or bool(self.marks.labels_in(text))

    def _is_a_part_for_a_profit(self, measure: Measure, text: str) -> bool:
        """In `Robotics margin`, the name is a segment's, and the margin is the usual one."""
        before = re.search(r"(\S+) margin\b", text)
        is_a_part = before and before[1] in self.marks.parts_in(text) and not _A_PROFIT.search(before[1])
        return "any margin" in measure.flags and bool(is_a_part)

    def requests(self, text: str) -> Iterator[Request]:
        """In `did sales growth slow?`, what changes is the growth."""
        plain, is_of_growth = _OF_GROWTH.subn(r"\g<what> ", text)
        for request in self._requests(plain):
            if not is_of_growth:
                yield request
            elif request.measure:
                yield replace(
                    request, measure=Function("growth", request.measure), operation=Operation.CHANGE
                )

    def _requests(self, text: str) -> Iterator[Request]:
        timing, untimed = read_timing(text, self.marks.periods)
        for operation, rest in self._operations(
            f"{untimed} change" if _SINCE.search(text) else untimed, timing
        ):
            rest = re.sub(
                r"(?:between|from) (?:the )?(@p\d+) (?:and|to) |(@p\d+) (?:, and|and|,|to) (?=(?:the )?@p)",
                r"\1\2 ",
                rest,
            )
            rest = re.sub(
                r"\b(?:between|(?:for|in) each of|of the (?:two|three|four|five))\b(?= @p|$| the @p)",
                " ",
                rest,
            )
            rest = re.sub(r"(@c\d+) (?:, and|and|,|or|versus) (?=@c)", r"\1 ", rest)
            is_how_many = (
                cues.HOW_MANY.search(rest)
                if operation == Operation.VALUE
                else operation == Operation.CHANGE and _COUNTS_A_CHANGE.search(text)
            )
            counts = is_how_many and not cues.IN_MONEY.search(rest)
            wants_amount = (self.wants_money or cues.IN_MONEY.search(rest)) and not cues.IN_PERCENT.search(
                rest
            )
            rest = re.sub(r"\bhow much of\b", " ", rest) if wants_amount else rest
            rest = re.sub(r"\bin (?:percent |basis )?points$", " ", rest)
            margins = adjusted_margins(cues.without(rest, cues.IN_PERCENT), self.marks)
            found = [Measure(margin, Kind.PERCENT, frozenset(["adjusted margin"])) for margin in margins]
            found = found or [one for one in measures(rest) if not self._is_a_part_for_a_profit(one, rest)]
            if not found and not has_content(rest):
                found = [Measure(FigureName(()))]
            for measure in found:
                if counts and isinstance(measure.formula, FigureName):
                    measure = measure._replace(kind=Kind.COUNT)
                yield self._request(operation, measure, timing, text)

    def literal(self, text: str) -> Iterator[Request]:
        """The report may print what is asked for, as `Average ticket` or `Organic sales growth`."""
        timing, untimed = read_timing(text, self.marks.periods)
        is_share = re.search(rf"\b(?:{cues.SHARE}|how much) of\b", untimed)
        kind = (
            Kind.PERCENT
            if is_share or cues.IN_PERCENT.search(untimed) or cues.GROWTH.search(untimed)
            else None
        )
        words = cues.without(
            re.sub(rf"\b(?:{cues.SHARE}) of\b", " ", untimed), cues.IN_PERCENT, cues.OVER_A_YEAR
        ).split()
        name = FigureName(tuple(token for token in words if token[0].isalnum()))
        if self.names_something(name):
            yield Request(name, Operation.VALUE, timing, numbers_of(text, "c"), kind, frozenset(["literal"]))
