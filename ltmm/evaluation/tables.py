"""Figures as Markdown tables, in percent, laid out as in the LTMM paper."""

from collections.abc import Mapping
from typing import Any

from tabulate import tabulate


def _table(title: str, headers: list[str], rows: list[list[Any]]) -> str:
    percent = [[100 * cell if isinstance(cell, float) else cell for cell in row] for row in rows]
    return f"{title}\n\n{tabulate(percent, headers, 'github', floatfmt='.2f')}\n"


def describe_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items())


def accuracy_table(scores: dict[str, Any], title: str = "Accuracy (%)") -> str:
    rows = []
    for steps, found in ({"all": scores} | scores["by_steps"]).items():
        interval = _bounds(found["execution_interval"])
        accuracies = [found["execution_accuracy"], interval, found["program_accuracy"]]
        rows.append([steps, found["questions"], *accuracies, found["invalid"]])
    return _table(title, ["Steps", "Questions", "Execution", "95% interval", "Program", "Invalid"], rows)


def split_report(split: dict[str, Any]) -> str:
    if "folds" in split:
        return f"Split: folds of {', '.join(str(len(fold)) for fold in split['folds'])} questions"
    lines = [f"Split: {len(split['train'])} training and {len(split['valid'])} validation questions"]
    if found := split.get("adversarial"):
        lines += [
            f"AUC of test against train and dev: {found['auc']:.3f} with folds grouped by page "
            "(0.5: no difference), "
            f"{found['auc_ungrouped']:.3f} with random folds, which memorise pages\n",
            _table(
                "What tells the sets apart",
                ["Feature", "Share of gain (%)"],
                list(map(list, found["top_features"].items())),
            ),
        ]
    return "\n".join(lines)


def run_report(metrics: dict[str, Any]) -> str:
    splits = [split for split in ("valid", "test") if split in metrics]
    ranked = [split for split in splits if metrics[split]["retrievers"]]

    def retrievers(title: str, names: list[str], columns: list[tuple[str, str]]) -> str:
        rows = [
            [name, *(metrics[split]["retrievers"][name][key] for split, key in columns)] for name in names
        ]
        return _table(title, ["Retriever", *(f"{split} {key}" for split, key in columns)], rows)

    members = {split: metrics[split]["generators"] for split in splits}
    columns = [(split, kind) for split in splits for kind in ("execution", "program")]
    rows = [
        [name, *(members[split][name][f"{kind}_accuracy"] for split, kind in columns)]
        for name in members["valid"]
    ]
    names = list(metrics["valid"]["retrievers"])
    return "\n".join(
        [
            retrievers(
                "Retrievers (%)", names[:-1], [(split, f"recall@{k}") for split in ranked for k in (3, 5)]
            ),
            retrievers(
                "Stack and Stack Positive (%)",
                names[-2:],
                [(ranked[-1], f"{kind}@{k}") for kind in ("recall", "precision") for k in (3, 5)],
            ),
            _table("Generators (%)", ["Generator", *(f"{split} {kind}" for split, kind in columns)], rows),
            accuracy_table(metrics[splits[-1]], f"Final predictions on {splits[-1]}, by steps (%)"),
        ]
    )


def comparison_table(comparison: dict[str, Any]) -> str:
    rows = [
        [
            metric,
            steps,
            group["questions"],
            *(f"{100 * group[metric][name]:.2f}" for name in ("a", "b")),
            f"{100 * group[metric]['difference']:+.2f}",
            " to ".join(f"{100 * end:+.2f}" for end in group[metric]["interval"]),
            f"{group[metric]['p_value']:.3f}",
        ]
        for metric in ("execution", "program")
        for steps, group in comparison.items()
    ]
    header = ["Accuracy (%)", "Steps", "Questions", "A", "B", "B - A", "95% interval", "p"]
    return tabulate(rows, header, "github", disable_numparse=True)


def _bounds(interval: list[float], sign: str = "") -> str:
    return " to ".join(f"{100 * bound:{sign}.1f}" for bound in interval)


def blend_report(metrics: dict[str, Any]) -> str:
    def execution(found: dict[str, Any]) -> list[str]:
        return [f"{100 * found['execution_accuracy']:.2f}", _bounds(found["execution_interval"])]

    rows = [
        [
            name,
            *execution(found["alone"]),
            f"{found['weight']:.2f}",
            f"{100 * found['adds']['difference']:+.2f}",
            _bounds(found["adds"]["interval"], "+"),
            found["alone"]["invalid"],
        ]
        for name, found in metrics["sources"].items()
    ]
    rows.append(["blend", *execution(metrics["valid"])])
    header = ["Source", "Execution", "95% interval", "Weight", "Adds", "95% interval", "Invalid"]
    title = f"On {metrics['valid']['questions']} validation questions, with cross-validated weights (%)"
    tables = [f"{title}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}\n"]
    if "test" in metrics:
        tables.append(accuracy_table(metrics["test"], "The blend on test, by steps (%)"))
    return "\n".join(tables)
