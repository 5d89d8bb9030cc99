"""Learning the files of `ask`, for `make finder`, `make search` and `make chooser`."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path

from jsonargparse import auto_cli

from ltmm.answering.analyst import Analyst
from ltmm.answering.calibration import Trial, fit_chooser, trials
from ltmm.answering.cases import Case, read_cases
from ltmm.answering.finder.training import train_finder
from ltmm.answering.search.training import train_search
from ltmm.errors import LtmmError
from ltmm.files import check_replaceable, versioned_text, write_output

_COMMAND = "python -m ltmm.answering.learn"


def finder(output: Path, filings: Path) -> None:
    """Learn the finder from the XBRL tags of some filings.

    Args:
        output: The file to write.
        filings: A folder of HTML filings with inline XBRL, gzipped or not.
    """
    check_replaceable(output, _COMMAND)
    learnt = train_finder(filings)
    write_output(output, versioned_text(learnt, indent=1), _COMMAND)
    print("Right on companies that were not trained on:", learnt["right on unseen companies"])


def _cases(paths: list[Path], folders: list[Path] | None) -> Iterator[Case]:
    return (case for path in paths for case in read_cases(path, folders or ()))


def search(output: Path, *, questions: list[Path] | None = None, folders: list[Path] | None = None) -> None:
    """Learn the search from questions with known answers.

    Args:
        output: The file to write.
        questions: Question files.
        folders: Where their reports are, if not beside them.
    """
    check_replaceable(output, _COMMAND)
    learnt = train_search(_cases(questions or [], folders))
    write_output(output, versioned_text(learnt, indent=1), _COMMAND)
    print("Right on companies that were not trained on:", learnt["right on unseen companies"])


def chooser(
    output: Path,
    *,
    questions: list[Path] | None = None,
    unseen: list[Path] | None = None,
    folders: list[Path] | None = None,
) -> None:
    """Fit the chooser on questions with known answers.

    Args:
        output: The file to write.
        questions: Question files.
        unseen: More of them, whose misses nobody has studied. The confidence is calibrated to these.
        folders: Where their reports are, if not beside them.
    """
    check_replaceable(output, _COMMAND)
    if not questions:
        raise LtmmError("name at least one question file")
    analyst, found = Analyst(), list[Trial]()
    for paths, are_studied in (questions, True), (unseen or [], False):
        found += trials(_cases(paths, folders), analyst, are_studied)
    learnt = {"questions": len(found), **fit_chooser(found).stored()}
    write_output(output, versioned_text(learnt, indent=1), _COMMAND)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ltmm").setLevel(logging.INFO)
    try:
        auto_cli([finder, search, chooser])
    except (LtmmError, OSError) as error:
        sys.exit(f"ltmm: error: {error}")
