"""What a question says about its answer's form and source: a unit, rounding, a statement."""

import re
from dataclasses import dataclass, field

from ltmm.answering.question import cues
from ltmm.answering.question.timing import COUNT, count_of
from ltmm.quantities.units import CURRENCY_CODE, CURRENCY_NAME, currency_of, scale_of
from ltmm.reports.figures import Statement

_OF = r"statements?[ _]of[ _](?:consolidated )?"
_FROM = (
    r"(?:, )?(?:(?:both|all|each|the last two) )?(?:straight |directly )?"
    r"(?:(?:as )?(?:shown|reported) |as (?=in|on|per))?"
    r"(?:(?:from|on|in|per|(?:according|go) to|using|off) )?"
)
_STATEMENTS = {
    statement: re.compile(
        rf"(?<!\w){_FROM}(?:(?:the|its|their|an?|only|condensed|consolidated) )*(?:{names})\b"
    )
    for statement, names in {
        Statement.CASH_FLOW: rf"cash[ _]flow (?:statements?|basis)|{_OF}cash[ _]flow",
        Statement.BALANCE_SHEET: rf"balance sheets?|{_OF}financial (?:position|condition)",
        Statement.INCOME: (
            r"(?:income|earnings|p&l|profit and loss) (?:statements?|account)"
            rf"|{_OF}(?:income|operations|earnings)|p&l"
        ),
    }.items()
}
_ROUNDING = re.compile(
    r"(?:\b(?:round(?:ed|ing)?|to|with|at|your|the|answer|it|result) )*\b"
    rf"(?:(?P<count>{COUNT}|zero|no) (?:decimals?(?: places?| points?)?|dp)\b(?: is fine| will do)?"
    r"|nearest (?P<nearest>\w+)(?: number| percent| of a percent)?)"
)
_NEAREST = {"tenth": 1, "hundredth": 2, "cent": 2}
_SCALE = re.compile(
    r"\b(?:in |as )?(?:(?:usd|us|[$€£]) )*(thousand|million|billion)s\b(?: of dollars)?(?: is fine)?"
)
_DAYS = re.compile(
    r"(?:(?:,|and|using|with|on|assuming) )*\b(?:an? |(?<=, ))(\d{2,3}) day (?:year|quarter|half|"
    r"period|basis)\b"
    r"|(?:, and|,|and|using|with) (\d{2,3}) days\b"
)
_CURRENCY = re.compile(rf"\bin (?P<name>us dollars|{CURRENCY_NAME}|pounds|(?i:{CURRENCY_CODE}))(?!\w| of)")
_FORM = re.compile(
    r"\b(?:in )?units of percents?\b|\bas an? (?:decimal|ratio|multiple)\b(?! of)"
    r"|\b(?:how many|in) turns\b|\bunrounded\b"
)


@dataclass
class Instructions:
    statements: set[Statement] = field(default_factory=set)
    scale: int | None = None
    decimals: int | None = None
    days: int | None = None
    """Of the period, as in `a 360-day year`."""
    currency: str = ""
    closing_balances: bool = False

    @property
    def statement(self) -> Statement | None:
        return next(iter(self.statements)) if len(self.statements) == 1 else None

    def take_from(self, text: str) -> str:
        """Note a marked sentence's instructions, and give the rest of it."""
        for statement, pattern in _STATEMENTS.items():
            text, mentions = pattern.subn(" ", text)
            if mentions:
                self.statements.add(statement)
        if match := _ROUNDING.search(text):
            count = match["count"]
            self.decimals = (
                _NEAREST.get(match["nearest"], 0) if count in (None, "zero", "no") else count_of(count)
            )
        if match := _SCALE.search(text):
            self.scale = scale_of(match[1])
        if match := _CURRENCY.search(text):
            self.currency = currency_of(match["name"].replace("pounds", "sterling").removeprefix("us "))
            text = text.replace(match[0], "in dollars")  # The readers take that for any money.
        if match := _DAYS.search(text):
            self.days = int(match[1] or match[2])
        text = re.sub(r"\( *\)", " ", cues.without(text, _ROUNDING, _SCALE, _DAYS, _FORM))
        return re.sub(r"(?: ,)+(?= [,:?]|$)", "", " ".join(text.split())).strip(" ,")
