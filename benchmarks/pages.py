"""FinQA's and TAT-QA's single pages as HTML files, with question files in the form of `ltmm.answering.cases`.

Each data set is halved by page: one half to fit the chooser and study the misses, and one to score.
Values are compared with `Answer.answer`, which is in the units that the page prints.

FinQA: the questions that the bundled model has not trained on. Its labels write a percentage now as 0.125 and
now as 12.5, so an answer is right within 1.1e-5 of the label or of a hundredth of it.

TAT-QA: dev's questions whose answer is one number (arithmetic, a count, or a span), but for years, which
name a period. An answer is right if it rounds to the label's two decimals. A percentage must be given as a
fraction. The sign must be the label's, and a span in brackets is negative. A scale word is not applied:
`$1.2 million` is 1.2, so the same amount in thousands is wrong, and a misread scale goes unnoticed.
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonargparse import auto_cli
from saved_forms import html_page, prose, write_html

from ltmm.data.copies import question_mark
from ltmm.data.sources import Sources
from ltmm.files import read_json, read_versioned
from ltmm.layout import BUNDLED, MODEL
from ltmm.quantities.amounts import is_year, read_amount

Record = dict[str, Any]
# Both the label and the answer are rounded to five places.
_FINQA_ROUNDING = 1.1e-5
_TWO_DECIMALS = 0.005
# The answer's own rounding to five places, which counts only for a fraction.
_FIVE_DECIMALS = 0.5e-5


def _case(file: Path, question: str, kind: str, accept: list[float | str], within: float) -> Record:
    return {
        "files": [file.name],
        "question": question,
        "kind": kind,
        "accept": accept,
        "within": within,
        "as_printed": True,
    }


def _finqa(data: Path, folder: Path) -> Iterator[Record]:
    labelled, seen = Sources(data).labelled, set(read_versioned(BUNDLED / MODEL, "trained_on")["trained_on"])
    valid = labelled.select([e.id for e in labelled.examples if question_mark(e) not in seen])
    pages = dict.fromkeys(example.page for example in valid.examples)
    files = {page: folder / f"finqa-{number}.html" for number, page in enumerate(pages)}
    for page, file in files.items():
        write_html([page], file)
    for example, label in zip(valid.examples, valid.labels, strict=True):
        gold = label.answer
        accept: list[float | str] = [gold] if isinstance(gold, str) else [gold, gold / 100]
        yield _case(files[example.page], prose(example.question), "finqa", accept, _FINQA_ROUNDING)


def _tatqa_label(question: Record) -> tuple[float, bool] | None:
    """The one number that answers it, and whether that is a percentage."""
    answers = question["answer"] if isinstance(question["answer"], list) else [question["answer"]]
    text = " ".join(str(answers[0]).split())
    names_a_year = question["answer_type"] == "span" and is_year(text)
    amount = read_amount(text) if len(answers) == 1 and re.search(r"\d", text) and not names_a_year else None
    return (float(amount.digits), amount.percent or question["scale"] == "percent") if amount else None


def _tatqa(data: Path, folder: Path) -> Iterator[Record]:
    for number, context in enumerate(read_json(data)):
        file = folder / f"tatqa-{number}.html"
        texts = [paragraph["text"] for paragraph in sorted(context["paragraphs"], key=lambda p: p["order"])]
        # The data set does not say where among its paragraphs the table stood.
        file.write_text(html_page(texts, context["table"]["table"], []), encoding="utf-8")
        for question in context["questions"]:
            if label := _tatqa_label(question):
                value, is_percent = label
                gold, within = (
                    (value / 100, _TWO_DECIMALS / 100 + _FIVE_DECIMALS)
                    if is_percent
                    else (value, _TWO_DECIMALS)
                )
                yield _case(file, question["question"], question["answer_type"], [gold], within)


def _write_halves(cases: list[Record], folder: Path, name: str) -> None:
    pages = sorted({case["files"][0] for case in cases})
    fitted = set(random.Random(0).sample(pages, len(pages) // 2))
    for half, is_fitted in ("fit", True), ("held-out", False):
        lines = [json.dumps(case) + "\n" for case in cases if (case["files"][0] in fitted) == is_fitted]
        path = folder / f"{name}-{half}.jsonl"
        path.write_text("".join(lines), encoding="utf-8")
        print(f"{path}: {len(lines)} questions")


def save(finqa: Path, tatqa: Path, folder: Path) -> None:
    """Write the pages and four question files.

    Args:
        finqa: The FinQA folder.
        tatqa: TAT-QA's dev file.
        folder: Where to write.
    """
    folder.mkdir(parents=True, exist_ok=True)
    _write_halves(list(_finqa(finqa, folder)), folder, "finqa")
    _write_halves(list(_tatqa(tatqa, folder)), folder, "tatqa")


if __name__ == "__main__":
    auto_cli({"save": save})
