"""The notebooks' plots. They need the `notebooks` extra."""

from collections import Counter
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib_venn import venn2, venn3
from matplotlib_venn.layout import venn2 as layout2
from matplotlib_venn.layout import venn3 as layout3

from ltmm.analysis.results import Results
from ltmm.data.example import Dataset

_BLUE, _ORANGE = "#3b6fb6", "#b4460a"
_PANEL_INCHES, _BAR_INCHES = 4.2, 0.25
# Circles cannot show every overlap of more sets.
_MOST_CIRCLES = 3


def _panels(count: int, height: float = 3.0, **options: Any) -> tuple[Figure, Any]:
    figure, axes = plt.subplots(
        1,
        count,
        figsize=(_PANEL_INCHES * count, height),
        dpi=80,
        layout="constrained",
        squeeze=False,
        **options,
    )
    plt.close(figure)  # A notebook shows the returned figure, and would otherwise show it twice.
    for panel in axes[0]:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes[0]


def _bars(panel: Any, values: pd.Series, title: str, label: str = "%g") -> None:
    panel.bar_label(panel.barh(list(map(str, values.index)), values, color=_BLUE), fmt=label, padding=3)
    panel.set(title=title, xticks=[])
    panel.margins(x=0.15)
    panel.spines["bottom"].set_visible(False)
    panel.invert_yaxis()


def data(dataset: Dataset) -> Figure:
    figure, (programs, sources, sizes) = _panels(3)
    operators = Counter(" ".join(step.operator for step in label.program) for label in dataset.labels)
    _bars(programs, pd.Series(dict(operators.most_common(8))), "Commonest programs")
    kinds = Counter(
        " and ".join(sorted({key.partition("_")[0] for key in label.facts})) for label in dataset.labels
    )
    _bars(sources, pd.Series(dict(kinds.most_common())), "Where the gold facts are")
    sizes.hist(
        [len(example.question.split()) for example in dataset.examples], bins=range(0, 50, 2), color=_BLUE
    )
    sizes.set(title="Length of the questions", xlabel="words", ylabel="questions")
    return figure


def adversarial(split: dict[str, Any]) -> Figure:
    figure, (auc, features) = _panels(2)
    found = split["adversarial"]
    _bars(
        auc,
        pd.Series({"folds grouped by page": found["auc"], "random folds": found["auc_ungrouped"]}),
        "AUC (0.5: no gap)",
        "%.2f",
    )
    _bars(features, 100 * pd.Series(found["top_features"], dtype=float), "Share of the gain (%)", "%.1f")
    return figure


def learning_curves(runs: dict[str, Results]) -> Figure:
    """A panel per generator of the first run, with a line per run."""
    curves = {label: results.learning_curves() for label, results in runs.items()}
    names = list(next(iter(curves.values())))
    figure, panels = _panels(len(names), sharey=True)
    for name, panel in zip(names, panels, strict=True):
        for label, found in curves.items():
            panel.plot(
                range(1, len(found[name]) + 1),
                [100 * value for value in found[name]],
                marker="o",
                label=label,
            )
        panel.set(title=name, xlabel="epoch")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    panels[0].set_ylabel("validation accuracy (%)")
    panels[0].legend()
    return figure


def _combinations(solved: dict[str, set[int]]) -> pd.Series:
    """How many questions each combination of members solves, and no other member."""
    questions = set().union(*solved.values())
    counts = Counter(" + ".join(name for name in solved if i in solved[name]) for i in sorted(questions))
    nothing = {name: 0 for name in solved if not solved[name]}
    return pd.Series(dict(counts.most_common()) | nothing)


def overlap(results: Results) -> Figure:
    """The LTMM paper's Venn diagram, whose areas do not show counts. More than three members get bars."""
    families = {
        "All gold facts in the top 3": list(results.config.retrievers),
        "Right answers": list(results.config.generators),
    }
    figure, panels = _panels(2, height=3.8)
    for (family, names), panel in zip(families.items(), panels, strict=True):
        title = f"{family}, of {len(results.data.labels)} questions"
        if len(names) > _MOST_CIRCLES:
            combinations = _combinations({name: results.solved(name) for name in names})
            _bars(panel, combinations, title)
            figure.set_size_inches(12, max(figure.get_figheight(), _BAR_INCHES * len(combinations)))
            continue
        if len(names) > 1:
            draw, layout = (venn3, layout3) if len(names) == 3 else (venn2, layout2)
            regions = 2 ** len(names) - 1
            even = layout.DefaultLayoutAlgorithm(fixed_subset_sizes=(1,) * regions)
            draw(list(map(results.solved, names)), names, ax=panel, layout_algorithm=even)
        panel.set_axis_off()
        panel.set_title(title)
    return figure


def vote(results: Results) -> Figure:
    figure, (weights, accuracy) = _panels(2)
    _bars(weights, 100 * results.vote_weights(), "Weight in the vote (%)", "%.0f")
    right = pd.Series({name: len(results.solved(name)) for name in results.programs})
    _bars(accuracy, 100 * right / len(results.data.labels), "Execution accuracy (%)", "%.1f")
    return figure


def errors(results: Results) -> Figure:
    figure, (verdicts, calibration) = _panels(2)
    _bars(verdicts, results.verdicts().drop("right"), "Errors by cause")
    bands = results.calibration()
    calibration.plot([0, 100], [0, 100], color=_ORANGE, linestyle=":")
    calibration.plot(bands["confidence"], bands["execution"], marker="o", color=_BLUE)
    calibration.set(title="Calibration", xlabel="confidence (%)", ylabel="right (%)")
    return figure
