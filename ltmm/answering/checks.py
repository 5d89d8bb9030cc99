"""Rules that a calculation must pass. The model learnt FinQA's slips too, such as adding 3 to an average."""

from collections.abc import Iterator

from ltmm.answering.wording import Question, stems_of
from ltmm.answering.working import Working
from ltmm.data.words import Role, split_words, years
from ltmm.program.execute import number
from ltmm.program.language import InvalidProgram, reference
from ltmm.reports.amounts import is_year

_FALLS = "decreas\\w*|declin\\w*|fall|fell|drop\\w*|reduc\\w*|lower|less|smaller|down|difference"
_MULTIPLES = (
    "twice|double\\w*|triple\\w*|two|three|four|five|six|seven|eight|nine|ten|annual\\w*|if|assum\\w*"
)
_SMALL = {f"const_{n}" for n in range(2, 11)}
_OTHER_YEARS = "after|before|since|next|prior|previous|last|following|thereafter|beyond|if|assum\\w*|would"


def _terms(working: Working, index: int | None) -> int:
    """How many numbers the result of a step is the sum of."""
    if index is None or working.lines[index].step.operator != "add":
        return 1
    return sum(_terms(working, reference(operand.text)) for operand in working.lines[index].operands)


def year_faults(working: Working, question: Question) -> Iterator[str]:
    dated = {figure.year for figure in working.figures} - {0}
    if not question.years or not dated or question.has(_OTHER_YEARS):
        return
    # A sentence may put its years in an order that `Figure.year` gets wrong.
    near = " ".join(f.sentence or f"{f.row} {f.column}" for f in working.figures)
    mentioned = dated.union(years(split_words(near, Role.SENTENCE)))
    page = working.excerpt.example.page
    on_page = mentioned.union(
        years(split_words(" ".join([*page.pre_text, *page.post_text, *sum(page.table, ())]), Role.SENTENCE))
    )
    if not mentioned.intersection(question.years) or not on_page.issuperset(question.years):
        yield "its figures are for other years than the question's"
    elif len(dated) > 1 < len(question.years) and not mentioned.issuperset(question.years):
        yield "it leaves out a year of the question"


def _step_faults(working: Working, question: Question) -> Iterator[str]:
    for step, operands in working.lines:
        figures = [operand.figure for operand in operands if operand.figure]
        if not step.operands:
            extra = stems_of(" ".join(f.column or "" for f in figures)) & stems_of("total change average")
            covered = sorted({figure.year for figure in figures} - {0})
            span = (
                len(question.years) > 1
                and covered
                and (covered[0], covered[-1]) != (question.years[0], question.years[-1])
            )
            if extra or span or not working.excerpt.has_every_column:
                yield "it runs over columns that do not belong together"
            continue
        made_up = [o.text for o in operands if not o.figure and reference(o.text) is None]
        unasked = [
            text
            for text in made_up
            if f"{number(text) * (100 if '%' in text else 1):g}" not in question.stems
        ]
        if (
            step.operator in ("add", "subtract")
            and set(unasked) - {"const_1", "const_100"}
            and not all(map(is_year, made_up))
        ):
            yield "it adds a number that is not in the report"
        if step.operator == "multiply" and not question.has(_MULTIPLES) and set(unasked) & _SMALL:
            yield "it multiplies by a number that is not in the report"
        written_years = [is_year(o.text) and not (o.figure and o.figure.row is not None) for o in operands]
        if (
            any(written_years)
            and not all(written_years)
            and not any(f.amount.currency or "," in f.text for f in figures if is_year(f.amount.digits))
        ):
            yield "it takes a year for an amount"
        if len(figures) == 2 and figures[0] == figures[1] and step.operator != "multiply":
            yield "it sets a figure against itself"
        terms = _terms(working, reference(step.left))
        if (
            step.operator == "divide"
            and terms > 1
            and not operands[1].figure
            and made_up
            and question.has("average|mean")
            and number(step.right) != terms
        ):
            yield "its average has the wrong count"
        if step.operator == "subtract" and len(figures) == 2 and not question.has(_FALLS):
            first, second = (figure.year for figure in figures)
            if (
                0 < first < second
                and operands[0].fact == operands[1].fact
                and question.has(f"{first} (?:to|and) .*{second}")
            ):
                yield "it subtracts the later year from the earlier"


def faults(working: Working) -> Iterator[str]:
    question = working.excerpt.question
    try:
        answer, unit = working.results[-1], working.units[-1]
    except InvalidProgram as error:
        yield str(error)
        return
    if not working.figures:
        yield "it uses no figure of the report"
    if isinstance(answer, str) != question.yes_or_no:
        yield "it does not give the kind of answer that was asked for"
    if (
        question.has("what percent(?:age)?|percent(?:age)? (?:change|increase|decrease)")
        and unit.kind == "amount"
        and unit[1:] != ("", 0)
        and not question.yes_or_no
    ):
        yield "it gives an amount where a percentage was asked for"
    yield from year_faults(working, question)
    yield from _step_faults(working, question)
    span = range(question.years[0], question.years[-1] + 1) if len(question.years) == 2 else ()
    summed = (
        {f.year for f in working.figures if f.row is not None}
        if working.program[0].operator == "add"
        else set()
    )
    if (
        span
        and summed == set(question.years) != set(span)
        and question.has(f"{span[0]} ?(?:to|through|-|–) ?.*{span[-1]}")
    ):
        yield "it skips the years in between"
