"""Numerical reasoning over financial reports: retrieve the facts, write a program, run it."""

from importlib import import_module
from typing import Any

# Imported on first use, as torch takes seconds to load.
_EXPORTS = {
    "Analyst": "ltmm.answering.analyst",
    "Answer": "ltmm.answering.answer",
    "BaselineRetriever": "ltmm.retrievers.baseline",
    "ContextualRetriever": "ltmm.retrievers.contextual",
    "CounterComp": "ltmm.countercomp.callback",
    "Ensemble": "ltmm.ensemble.predictor",
    "FinQADataModule": "ltmm.training.data",
    "Generator": "ltmm.generators.base",
    "LstmGenerator": "ltmm.generators.lstm",
    "LtmmError": "ltmm.errors",
    "NumbersOnlyGenerator": "ltmm.generators.numbers_only",
    "Pipeline": "ltmm.pipeline.runner",
    "PromptRetriever": "ltmm.retrievers.prompt",
    "Results": "ltmm.analysis.results",
    "Retriever": "ltmm.retrievers.base",
    "TransformerGenerator": "ltmm.generators.transformer",
    "ask": "ltmm.answering.analyst",
    "blend": "ltmm.pipeline.blending",
    "compare": "ltmm.evaluation.significance",
    "evaluate": "ltmm.evaluation.metrics",
    "export": "ltmm.pipeline.export",
    "load_config": "ltmm.config",
    "predict": "ltmm.pipeline.predict",
    "read_examples": "ltmm.data.finqa",
    "read_report": "ltmm.reports.report",
    "report": "ltmm.analysis.report",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'ltmm' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
