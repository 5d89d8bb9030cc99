"""The study's tables, in Markdown, from its saved predictions."""

from functools import cache, partial
from statistics import fmean

import numpy as np
from tabulate import tabulate

from ltmm.data.example import Dataset
from ltmm.evaluation.metrics import Verdict, step_groups, verdicts_of, wilson_interval
from ltmm.evaluation.significance import paired_bootstrap
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.run import Run
from ltmm.study.experiment import Experiment, parts
from ltmm.study.statistics import DIVISIONS, sample_pools


def _table(title: str, header: list[str], rows: list[list[str]]) -> str:
    return f"{title}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}\n" if rows else ""


def _with_interval(hits: np.ndarray) -> str:
    low, high = wilson_interval(hits.mean(), len(hits))
    return f"{100 * hits.mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"


def _difference(before: np.ndarray, after: np.ndarray) -> str:
    found = paired_bootstrap(before, after)
    low, high = (100 * end for end in found["interval"])
    return f"{100 * found['difference']:+.1f} ({low:+.1f} to {high:+.1f}), p = {found['p_value']:.3f}"


def study_report(
    build: Builders, experiments: dict[str, Experiment], others: dict[str, Dataset], ledger: Run
) -> str:
    split = cache(partial(parts, build))

    def data(name: str, part: str) -> Dataset:
        return others.get(part) or split(experiments[name].split)[part]

    @cache
    def verdicts(name: str, part: str) -> list[list[Verdict]]:
        folders = (ledger.folder / f"{name}.{seed}" for seed in experiments[name].seeds)
        return [verdicts_of(folder / f"{part}.predictions.json", data(name, part)) for folder in folders]

    def program_hits(name: str, part: str) -> np.ndarray:
        """[seeds, questions]"""
        return np.array([[one.program_correct for one in own] for own in verdicts(name, part)], float)

    def accuracy_row(name: str, part: str) -> list[str]:
        program = program_hits(name, part).mean(0)
        execution = fmean(one.execution_correct for own in verdicts(name, part) for one in own)
        groups = step_groups(data(name, part))
        by_steps = [
            f"{100 * program[groups[steps]].mean():.1f}" if steps in groups else ""
            for steps in ("1", "2", "3+")
        ]
        seeds = ", ".join(f"{100 * share:.1f}" for share in program_hits(name, part).mean(1))
        change = change_of_long = ""
        if (baseline := experiments[name].baseline) in experiments:
            before = program_hits(baseline, part).mean(0)
            change = f"{baseline}: {_difference(before, program)}"
            if long := groups.get("3+"):
                change_of_long = _difference(before[long], program[long])
        return [
            name,
            *by_steps,
            _with_interval(program),
            seeds if len(experiments[name].seeds) > 1 else "",
            change,
            change_of_long,
            f"{100 * execution:.1f}",
        ]

    header = [
        "Experiment",
        "1 step",
        "2 steps",
        "3+ steps",
        "Overall (95% interval)",
        "By seed",
        "Against its baseline",
        "The same for 3+ steps",
        "Execution",
    ]
    sections = [
        _table(f"Program accuracy on {title} (%)", header, [accuracy_row(name, part) for name in experiments])
        for part, title in (("valid", "each experiment's validation questions"), ("test", "the test set"))
    ]
    abroad = [
        name
        for name, found in experiments.items()
        if others and (found.facts, found.split) == ("gold", "official")
    ]
    rows = [[name, *(_with_interval(program_hits(name, part).mean(0)) for part in others)] for name in abroad]
    sections.append(_table("Program accuracy on other data sets (%)", ["Experiment", *others], rows))

    rows = [
        [name, steps, f"{failure:.1f}", f"{positives:.0f}", f"{negatives:.0f}"]
        for name, found in ({"train": build.sources.train} | others).items()
        for steps, (failure, positives, negatives) in sample_pools(
            [label.program for label in found.labels]
        ).items()
    ]
    sections.append(_table("Sample pools", ["Data", "Steps", "Failures (%)", "Positives", "Negatives"], rows))

    details = {name: ledger.entries[f"{name}.{e.seeds[0]}"]["details"] for name, e in experiments.items()}
    rows = [
        [name, f"{found['training_seconds']:.0f}", *map(", ".join, found.get("most_attended", {}).values())]
        for name, found in details.items()
    ]
    header = ["Experiment", "Training seconds", *map(" ".join, DIVISIONS)]
    sections.append(
        _table("Time, and the most attended words when `divide` is chosen (first seed)", header, rows)
    )
    return "\n".join(filter(None, sections))
