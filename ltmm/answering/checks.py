"""Rules that a calculation must pass. The model learnt FinQA's slips too, such as adding 3 to an average."""

import re
from collections.abc import Iterator

from ltmm.answering.operands import Line
from ltmm.answering.wording import FILLER, Question, stems_of
from ltmm.answering.working import Working
from ltmm.data.words import Role, split_words, years
from ltmm.program.execute import number
from ltmm.program.language import InvalidProgram, reference
from ltmm.reports.amounts import is_year
from ltmm.reports.model_form import for_model

_FALLS = r"decreas\w*|declin\w*|fall|fell|drop\w*|reduc\w*|lower|less|smaller|down|difference"
_MULTIPLES = r"twice|double\w*|triple\w*|two|three|four|five|six|seven|eight|nine|ten|annual\w*|if|assum\w*"
_OTHER_YEARS = r"after|before|since|next|prior|previous|last|following|thereafter|beyond|if|assum\w*|would"
_PART_OF_A_YEAR = r"q[1-4]|h[12]|(?:first|second|third|fourth) (?:quarter|half)"
_NAMES_A_PART = re.compile(r"\b(?:q ?[1-4]|h[12]|quarter|half|month|week|march|june|september)")
_SMALL = {f"const_{n}" for n in range(2, 11)}


def _years_in(text: str) -> list[int]:
    return years(split_words(text, Role.SENTENCE))


def period_faults(working: Working) -> Iterator[str]:
    question, page = working.excerpt.question, working.excerpt.example.page
    near = for_model(" ".join(f.sentence or f"{f.row} {f.column}" for f in working.figures))
    if question.has(_PART_OF_A_YEAR) and not _NAMES_A_PART.search(" ".join([near, *page.pre_text])):
        yield "its figures are for whole years"
    dated = {figure.year for figure in working.figures} - {0}
    if not question.years or not dated or question.has(_OTHER_YEARS):
        return
    # A sentence may put its years in an order that `Figure.year` gets wrong.
    mentioned = dated.union(_years_in(near))
    on_page = mentioned.union(_years_in(" ".join([*page.pre_text, *page.post_text, *sum(page.table, ())])))
    first, last = question.years[0], question.years[-1]
    if not mentioned.intersection(question.years) or not on_page.issuperset(question.years):
        yield "its figures are for other years than the question's"
    elif len(dated) > 1 < len(question.years) and not mentioned.issuperset(question.years):
        yield "it leaves out a year of the question"
    is_range = working.program[0].operator == "add" and question.has(f"{first} ?(?:to|through|-|–) ?.*{last}")
    if is_range and working.figures[0].row is not None and on_page.intersection(range(first, last)) - dated:
        yield "it skips a year in between"


def _row_faults(line: Line, working: Working) -> Iterator[str]:
    """A table operation takes every cell of its row."""
    question, figures = working.excerpt.question, [o.figure for o in line.operands if o.figure]
    columns = [stems_of(for_model(figure.column or "")) for figure in figures]
    named = [bool({s for s in column & question.subject - FILLER if s.isalpha()}) for column in columns]
    covered = sorted({figure.year for figure in figures} - {0})
    if not working.excerpt.has_every_column or any(column & stems_of("total change") for column in columns):
        yield "it runs over columns that do not belong together"
    if any(named) and not all(named):
        yield "the question names only some of its columns"
    if (
        len(question.years) > 1
        and covered
        and covered[:: len(covered) - 1 or 1] != question.years[:: len(question.years) - 1]
    ):
        yield "it runs over other years than the question's"


def _terms(working: Working, index: int | None) -> int:
    """How many numbers the result of a step is the sum of."""
    if index is None or working.lines[index].step.operator != "add":
        return 1
    return sum(_terms(working, reference(operand.text)) for operand in working.lines[index].operands)


def _constant_faults(line: Line, working: Working) -> Iterator[str]:
    question, (step, operands) = working.excerpt.question, line
    made_up = {o.text for o in operands if not o.figure and reference(o.text) is None}
    unasked = {t for t in made_up if f"{number(t) * (100 if '%' in t else 1):g}" not in question.stems}
    if (
        step.operator in ("add", "subtract")
        and unasked - {"const_1", "const_100"}
        and not all(map(is_year, made_up))
    ):
        yield "it adds a number that is not in the report"
    if step.operator == "multiply" and unasked & _SMALL and not question.has(_MULTIPLES):
        yield "it multiplies by a number that is not in the report"
    terms = _terms(working, reference(step.left))
    is_average = step.operator == "divide" and terms > 1 and made_up and question.has("average|mean")
    if is_average and number(step.right) != terms:
        yield "its average has the wrong count"


def _figure_faults(line: Line, question: Question) -> Iterator[str]:
    step, operands = line
    in_prose = [
        o for o in operands if not (o.figure and (o.figure.row is not None or o.figure.text != o.text))
    ]
    if sum(is_year(operand.text) for operand in in_prose) == 1:
        yield "it takes a year for an amount"
    first, second = (operand.figure for operand in operands)
    if not (first and second):
        return
    if first == second and step.operator != "multiply":
        yield "it sets a figure against itself"
    backwards = 0 < first.year < second.year and question.has(f"{first.year} (?:to|and) .*{second.year}")
    one_series = operands[0].fact == operands[1].fact
    if step.operator == "subtract" and backwards and one_series and not question.has(_FALLS):
        yield "it subtracts the later year from the earlier"
    if (
        step.operator == "divide"
        and one_series
        and step.right[0] == "-" != step.left[0]
        and first.year != second.year
    ):
        yield "it divides by a loss, which turns the sign of the change"


def faults(working: Working) -> Iterator[str]:
    question, operators = working.excerpt.question, {step.operator for step in working.program}
    try:
        answer, unit = working.results[-1], working.units[-1]
    except InvalidProgram as error:
        yield str(error)
        return
    if not working.figures:
        yield "it uses no figure of the report"
        return
    if isinstance(answer, str) != question.yes_or_no:
        yield "it does not give the kind of answer that was asked for"
    is_money = unit.kind == "amount" and (unit.currency or unit.scale) and not question.yes_or_no
    if is_money and question.has("what percent(?:age)?|percent(?:age)? (?:change|increase|decrease)"):
        yield "it gives an amount where a percentage was asked for"
    if question.has("cagr|compound(?:ed)? annual") and "exp" not in operators:
        yield "it does not compound"
    if "exp" in operators and not question.has(r"cagr|compound\w*|annual\w*|if|would|will"):
        yield "it raises to a power unasked"
    if question.only_totals and ("subtract" in operators or unit.kind == "ratio"):
        yield "it is not a total"
    yield from period_faults(working)
    for line in working.lines:
        if line.step.operands:
            yield from _constant_faults(line, working)
            yield from _figure_faults(line, question)
        else:
            yield from _row_faults(line, working)
