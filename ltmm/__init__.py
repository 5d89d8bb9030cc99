"""Numerical reasoning over financial reports: retrieve the facts, write a program, run it."""

from importlib import import_module
from typing import Any

# Imported on first use, as torch takes seconds to load.
_EXPORTS = {
    "Analyst": "ltmm.answering.analyst",
    "Answer": "ltmm.answering.answer",
    "Ensemble": "ltmm.pipeline.models",
    "LtmmError": "ltmm.errors",
    "Pipeline": "ltmm.pipeline.stages",
    "Results": "ltmm.analysis.results",
    "ask": "ltmm.answering.analyst",
    "compare": "ltmm.evaluation.significance",
    "evaluate": "ltmm.evaluation.metrics",
    "export": "ltmm.pipeline.export",
    "load_config": "ltmm.config",
    "predict": "ltmm.pipeline.models",
    "read_examples": "ltmm.data.finqa",
    "read_report": "ltmm.reports.report",
    "report": "ltmm.analysis.report",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'ltmm' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
