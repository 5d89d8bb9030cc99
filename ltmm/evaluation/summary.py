"""The figures of the LTMM paper's Tables 1 to 3, from every member's outputs on one split."""

from typing import Any

from ltmm.data.example import Dataset
from ltmm.data.scores import completed
from ltmm.evaluation.metrics import candidate_accuracy, retrieval


def summarize(outputs: dict[str, list[Any]], data: Dataset) -> dict[str, Any]:
    """The last member's accuracy, which is the pipeline's, then the figures of every member."""
    retrievers, generators = {}, {}
    for name, found in outputs.items():
        if not isinstance(found[0], dict):
            generators[name] = candidate_accuracy(found, data)
        elif any(label.facts for label in data.labels):
            retrievers[name] = retrieval(list(map(completed, found, outputs["lexical"])), data.labels)
    if retrievers:
        retrievers["stack positive"] = retrieval(outputs["stacker"], data.labels, positive_only=True)
    return list(generators.values())[-1] | {"retrievers": retrievers, "generators": generators}
