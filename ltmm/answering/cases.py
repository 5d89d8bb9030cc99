"""Questions with known answers, for the chooser and the benchmarks. docs/model-card.md has the format."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from ltmm.answering.language.words import stems_of
from ltmm.errors import LtmmError, describe
from ltmm.reports.figures import Report
from ltmm.reports.report import read_report

# How far a value may be off because the report rounds it, by the case's unit; and for any value, as a share.
_ROUNDING = {"fraction": 0.00055, "per share": 0.0051, "ratio": 0.0051, "days": 0.051}
_RELATIVE = 0.002
# A name may have a few more words than the label, as `Total Europe segment` has, but may not be a list.
_EXTRA_WORDS = 3


class Case(BaseModel):
    files: list[Path]
    question: str
    accept: list[float | str]
    """Empty if the report has no answer."""
    after: str | None = None
    kind: str = ""
    unit: str = ""
    within: float | None = None
    as_printed: bool = False
    """Whether the values are in the report's own units, as FinQA's and TAT-QA's are, and not in ones."""

    def is_right(self, value: float | str | None, printed: float | str | None) -> bool:
        """`value` is in ones, and `printed` in the report's units."""
        if value is None or isinstance(value, str):
            given = set(stems_of(value or ""))
            names = [set(stems_of(wanted)) for wanted in self.accept if isinstance(wanted, str)]
            return (
                not self.accept
                if value is None
                else any(name <= given and len(given - name) <= _EXTRA_WORDS for name in names)
            )
        numbers = [wanted for wanted in self.accept if not isinstance(wanted, str)]
        slack = _ROUNDING.get(self.unit, 0.0) if self.within is None else self.within
        if self.as_printed:
            return isinstance(printed, float) and any(
                math.isclose(printed, wanted, abs_tol=slack) for wanted in numbers
            )
        return any(abs(value - wanted) <= max(slack, _RELATIVE * abs(wanted)) for wanted in numbers)

    def report(self) -> Report:
        return _report(*self.files)


@lru_cache(maxsize=4)
def _report(*files: Path) -> Report:
    return read_report(list(files))


def _located(file: Path, folders: Sequence[Path]) -> Path:
    for folder in folders:
        if (folder / file).is_file():
            return folder / file
    raise ValueError(f"{file} is not in {' or '.join(map(str, folders))}")


def read_cases(path: Path, folders: Sequence[Path] = ()) -> Iterator[Case]:
    """The cases' files are beside the question file, or in one of the `folders`."""
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                case = Case.model_validate_json(line)
                yield case.model_copy(
                    update={"files": [_located(file, [path.parent, *folders]) for file in case.files]}
                )
        except ValueError as error:
            raise LtmmError(f"{path}: line {number}: {describe(error)}") from error
