"""Program equivalence: the same expression over the same operand strings.

Each operand string and each table step is a symbol. Two rational expressions are equal if they agree at a
pseudo-random point of a large prime field, which takes microseconds where a computer algebra system takes
tens of milliseconds. The chance of a false match is about the expression's degree in 2**127.
"""

from hashlib import blake2b

from ltmm.program.language import TABLE, Program, Step, reference

_PRIME = 2**127 - 1


def _point(symbol: object) -> int:
    return int.from_bytes(blake2b(repr(symbol).encode(), digest_size=16).digest()) % _PRIME


def signature(program: Program) -> int:
    """A number that equivalent programs share."""
    results: list[int] = []
    for step in program:
        if step.operator in TABLE:
            results.append(_point(step))
            continue
        left, right = (
            _point(text) if (n := reference(text)) is None else results[n] for text in step.operands
        )
        if step.operator == "add":
            result = left + right
        elif step.operator == "subtract":
            result = left - right
        elif step.operator == "multiply":
            result = left * right
        elif step.operator == "divide" and right:
            result = left * pow(right, -1, _PRIME)
        else:
            result = _point((step.operator, left, right))
        results.append(result % _PRIME)
    return results[-1]


def _symbols(program: Program) -> set[Step | str]:
    symbols: set[Step | str] = set()
    for step in program:
        symbols.update(
            [step] if step.operator in TABLE else (o for o in step.operands if reference(o) is None)
        )
    return symbols


def equivalent(predicted: Program, gold: Program) -> bool:
    """FinQA's program accuracy: the prediction uses only the gold symbols and is the same expression."""
    return _symbols(predicted) <= _symbols(gold) and signature(predicted) == signature(gold)
