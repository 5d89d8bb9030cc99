"""How well `ltmm ask` answers: on written questions, and on FinQA pages saved as files. Prints Markdown."""

import math
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import yaml
from jsonargparse import auto_cli
from saved_forms import WRITERS, prose

from ltmm import Analyst, Answer, LtmmError, read_report
from ltmm.answering.answer import LOW_CONFIDENCE
from ltmm.config import SplitSettings
from ltmm.data.example import Dataset, Example
from ltmm.evaluation.metrics import wilson_interval
from ltmm.generators.confidence import winner_bearing
from ltmm.generators.evidence import Evidence
from ltmm.pipeline.sources import Sources
from ltmm.program.execute import execute
from ltmm.program.language import parse
from ltmm.reports.report import Report
from ltmm.split import make_split

REPORTS = Path(__file__).parent / "reports"


def show(what: str, hits: Sequence[bool]) -> None:
    low, high = wilson_interval(fmean(hits), len(hits))
    percent = f"{100 * fmean(hits):.1f} ({100 * low:.1f} to {100 * high:.1f})"
    print(f"| {what} | {sum(hits)} of {len(hits)} | {percent} |", flush=True)


def same(answer: float | str | None, gold: float | str) -> bool:
    """FinQA writes a percentage now as 0.125 and now as 12.5, and `ask` always as the first."""
    if isinstance(answer, float) and not isinstance(gold, str):
        return any(math.isclose(answer, gold / factor, abs_tol=1.1e-5) for factor in (1, 100))
    return answer == gold


def is_right(answer: Answer, programs: list[str]) -> bool:
    return answer.answer in [execute(parse(program), ()) for program in programs]


def written(filings: str | None = None, model: str | None = None, verbose: bool = False) -> None:
    """The questions of reports/questions.yaml.

    Args:
        filings: The folder of the two public filings.
        model: A run or an exported folder; by default the bundled model.
        verbose: Print the answers that miss.
    """
    analyst = Analyst(model)
    folders = {"plain": REPORTS, "unrelated": REPORTS} | ({"filings": Path(filings)} if filings else {})
    sets = yaml.safe_load((REPORTS / "questions.yaml").read_bytes())
    for name, folder in folders.items():
        hits = []
        for file, questions in sets[name].items():
            for answer in analyst.ask(read_report(folder / file), list(questions)):
                doubted = answer.confidence < LOW_CONFIDENCE
                hits.append(doubted if name == "unrelated" else is_right(answer, questions[answer.question]))
                if verbose and not hits[-1]:
                    print(answer)
        show(f"{name}: {'no answer or low confidence' if name == 'unrelated' else 'right'}", hits)


def _validation(data: str, every: int) -> Dataset:
    sources = Sources(Path(data))
    parts = sources.train, sources.dev, sources.tests["test"]
    return sources.labelled.select(make_split(*parts, SplitSettings(), seed=0)["valid"][::every])


def _ask(analyst: Analyst, asked: list[tuple[Report, str]]) -> tuple[list[Answer], list[float | str | None]]:
    """The answers, and what the model alone makes of each question's best page."""
    answers, unchecked = [], []
    for (report, question), readings in zip(asked, analyst.read(asked), strict=True):
        answers.append(analyst.answer(report, question, readings))
        unchecked.append(readings[0].candidates[0].answer if readings else None)
    return answers, unchecked


def _remember_readings(analyst: Analyst) -> None:
    """Most pages read back the same from every format, and need the model only once."""
    outputs, known = analyst.ensemble.outputs, {}

    def remembered(examples: list[Example]) -> dict[str, list]:
        if new := [example for example in dict.fromkeys(examples) if example not in known]:
            known.update(zip(new, zip(*outputs(new).values(), strict=True), strict=True))
        return {name: [known[e][i] for e in examples] for i, name in enumerate(analyst.ensemble.members)}

    analyst.ensemble.outputs = remembered


def pages(
    data: str, model: str | None = None, every: int = 1, forms: Sequence[str] = (*WRITERS, "buried")
) -> None:
    """The validation pages in each format, and as HTML among 50 pages of other companies' reports.

    Args:
        data: The FinQA folder.
        model: A run with the default split, or its export; by default the bundled model.
        every: Take only every n-th question.
        forms: Which of html, md, xlsx and buried.
    """
    analyst, valid, rng = Analyst(model), _validation(data, every), random.Random(0)
    gold = [label.answer for label in valid.labels]
    show("native JSON", list(map(same, (c.answer for c in analyst.ensemble.predict(valid.examples)), gold)))
    _remember_readings(analyst)
    companies = {example.page: example.id.split("/")[0] for example in valid.examples}
    with tempfile.TemporaryDirectory() as folder:
        for form in forms:
            suffix, reports = "html" if form == "buried" else form, {}
            for page, company in companies.items():
                others = [other for other in companies if companies[other] != company]
                chosen = [page, *rng.sample(others, min(50, len(others)) * (form == "buried"))]
                rng.shuffle(chosen)
                WRITERS[suffix](chosen, path := Path(folder, f"report.{suffix}"))
                try:
                    reports[page] = read_report(path)
                except LtmmError:  # A refusal counts as a wrong answer.
                    reports[page] = read_report(text="Refused.")
            asked = [(reports[example.page], prose(example.question)) for example in valid.examples]
            answers, unchecked = _ask(analyst, asked)
            show(f"{form}: the model's program on the best page", list(map(same, unchecked, gold)))
            hits = list(map(same, (answer.answer for answer in answers), gold))
            show(f"{form}: the answer of `ask`", hits)
            show(f"{form}: no answer", [answer.answer is None for answer in answers])
            sure = [
                hit for hit, answer in zip(hits, answers, strict=True) if answer.confidence >= LOW_CONFIDENCE
            ]
            show(f"{form}: right, of those not marked unsure", sure)


def confidence(data: str, model: str | None = None) -> None:
    """The final score: accuracy on the test split by confidence, with the official metric.

    Args:
        data: The FinQA folder.
        model: A run or an exported folder; by default the bundled model.
    """
    analyst, test = Analyst(model), Sources(Path(data)).test_labels()
    outputs = analyst.ensemble.outputs(test.examples)
    winners = [found[0] for found in outputs[analyst.ensemble.final]]
    evidence = map(Evidence, test.examples, outputs["lexical"])
    sure = [
        analyst.confidence(winner_bearing(e, w), w.probability)
        for e, w in zip(evidence, winners, strict=True)
    ]
    hits = [winner.answer == label.answer for winner, label in zip(winners, test.labels, strict=True)]
    ranked = sorted(range(len(hits)), key=lambda i: -sure[i])
    show("test: all", hits)
    show("test: the more confident half", [hits[i] for i in ranked[: len(ranked) // 2]])
    for fifth in range(5):
        if chosen := [i for i in ranked if min(int(5 * sure[i]), 4) == fifth]:
            show(f"test: confidence about {fmean(sure[i] for i in chosen):.0%}", [hits[i] for i in chosen])


if __name__ == "__main__":
    print("| Questions | Count | Percent (95% interval) |\n|---|---|---|")
    auto_cli([written, pages, confidence])
