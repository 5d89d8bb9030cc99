"""`results/cpu` is a run without its weights and its ledger."""

import json
import shutil
from pathlib import Path

import pandas as pd

from ltmm import Results, load_config, report
from ltmm.pipeline.contributors import read_contributor
from ltmm.program.language import prune
from ltmm.program.written import read_program

PUBLISHED = Path(__file__).parents[2] / "results" / "cpu"


def test_the_published_run_has_the_profiles_settings():
    assert load_config(PUBLISHED / "config.yaml") == load_config("cpu")


def test_the_published_lists_begin_with_the_published_predictions():
    guesses = read_contributor(PUBLISHED).guesses
    predictions = json.loads((PUBLISHED / "predictions.json").read_text())
    assert len(predictions) == 1147
    for prediction in predictions:
        best = guesses[prediction["id"]][0]
        assert prune(read_program(best.written)) == read_program(prediction["predicted"])


def test_the_published_files_suffice_for_a_report_and_a_blend(run, small, tmp_path):
    copy = tmp_path / "published"
    for name in (file.relative_to(PUBLISHED) for file in PUBLISHED.rglob("*.*")):
        if (run / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(run / name, copy / name)
    assert not (copy / "stages.json").exists()
    for split in "valid", "test":
        pd.testing.assert_frame_equal(Results(copy, split, small).questions, Results(run, split).questions)
    assert all(path.exists() for path in report(copy, data=small))
    public = {key: own for key, own in read_contributor(run).guesses.items() if "private_test" not in key}
    assert read_contributor(copy).guesses == public
