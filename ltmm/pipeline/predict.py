"""`ltmm predict`: from a FinQA-format file to a file of predictions."""

import logging
from collections.abc import Collection
from pathlib import Path

from ltmm.config import HardwareSettings
from ltmm.data.example import Example
from ltmm.data.finqa import read_examples
from ltmm.data.predictions import predictions_text, programs_of, read_predictions
from ltmm.ensemble.predictor import Ensemble
from ltmm.errors import LtmmError
from ltmm.evaluation.tables import describe_counts
from ltmm.files import check_replaceable, receipt_of, write_output
from ltmm.hardware import on_first

log = logging.getLogger(__name__)
_PREDICT = "ltmm predict"


def _may_come_out_the_same(output: Path, examples: list[Example]) -> bool:
    """A run's predictions and those of ltmm 0.1.0 have no receipt. Making them again is no error."""
    if not output.is_file() or receipt_of(output).exists():
        return False
    try:
        return list(read_predictions(output)) == [example.id for example in examples]
    except LtmmError:
        return False


def predict(
    input: Path | str,
    model: Path | str | None,
    output: Path | str,
    hardware: HardwareSettings | None = None,
    trust: Collection[str] = (),
) -> None:
    """Write predictions for a FinQA-format file, labelled or not. None is the bundled model."""
    input, output = Path(input), Path(output)
    examples = read_examples(input)
    if not _may_come_out_the_same(output, examples):
        check_replaceable(output, _PREDICT)
    ensemble = Ensemble(model, hardware, trust)
    winners = ensemble.predict(examples)
    on_first(lambda: write_output(output, predictions_text(programs_of(examples, winners)), _PREDICT))
    for name, member in ensemble.members.items():
        if member.counts:
            log.info("%s: %s", name, describe_counts(member.counts))
    log.info("Wrote %d predictions to %s", len(winners), output)
