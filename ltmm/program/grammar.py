"""Which tokens may come next. Decoders write three tokens a step, as the closing bracket is implied."""

from ltmm.program.language import ARITHMETIC, CONSTANTS, END, NONE, OPERATORS, TABLE, Step

MAX_STEPS = 10
STEP_LENGTH = len(Step._fields)
MAX_LENGTH = STEP_LENGTH * MAX_STEPS + 1
RESULTS = tuple(f"#{n}" for n in range(MAX_STEPS))
SYMBOLS = (*OPERATORS, END, NONE, *RESULTS, *CONSTANTS)
# Stand-ins for any number, and for any usable row, of the page at hand.
NUMBER, ROW = "<number>", "<row>"


def legal_next(position: int, operator: str) -> tuple[str, ...]:
    """The tokens allowed at `position`, given the latest operator written before it."""
    finished, slot = divmod(position, STEP_LENGTH)
    if position == 0:
        return OPERATORS
    if slot == 0:
        # Nothing can be computed from a yes or no.
        return (END,) if operator == "greater" or finished == MAX_STEPS else (*OPERATORS, END)
    if operator in TABLE:
        return (ROW,) if slot == 1 else (NONE,)
    assert operator in ARITHMETIC
    return (NUMBER, *CONSTANTS, *RESULTS[:finished])
