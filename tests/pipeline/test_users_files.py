"""No command replaces or deletes a file that it did not write, or that the user has changed since."""

import json
import os
import runpy
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from ltmm import LtmmError, Pipeline, export, load_config, predict, report
from ltmm.cli import main
from ltmm.data.sources import default_data
from ltmm.study.ablations import ablations

ROOT = Path(__file__).parents[2]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def annotate(path):
    path.write_text(path.read_text() + "\n# my note\n")
    return path.read_text()


@pytest.fixture
def own_sample(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(small, tmp_path / "data" / "sample", ignore=shutil.ignore_patterns("private*"))


def test_the_demo_leaves_a_users_data_as_it_is(own_sample):
    before = contents(own_sample)
    main(["split", "--profile", "demo", "--run", "r"])
    assert contents(own_sample) == before


def test_the_demo_completes_its_own_sample(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (default_data("demo") / "dev.json").unlink()
    assert contents(default_data("demo")) == contents(sample)


def test_the_sample_is_not_written_over_other_data(own_sample):
    before = contents(own_sample)
    ended = subprocess.run([sys.executable, "-m", "ltmm.data.synthetic", own_sample], capture_output=True)
    assert ended.stderr.startswith(b"ltmm: error: ")
    assert contents(own_sample) == before


def test_predict_leaves_a_runs_files_and_edited_predictions(run, finished, small, tmp_path):
    for name in "predictions.json", "metrics.json":
        predict(small / "test.json", run, run / "predictions.json")  # The same again is no error.
        with pytest.raises(LtmmError, match="name another file"):
            predict(small / "dev.json", run, run / name)
        assert (run / name).read_text() == (finished / name).read_text()

    output = tmp_path / "out.json"
    predict(small / "test.json", run, output)
    corrected = json.loads(output.read_text())
    corrected[0]["predicted"] = ["add(", "1", "2", ")", "EOF"]
    output.write_text(json.dumps(corrected))
    with pytest.raises(LtmmError, match="has changed since"):
        predict(small / "test.json", run, output)
    assert json.loads(output.read_text()) == corrected


def test_an_annotated_report_stays(run):
    assert report(run) == report(run)
    for path in report(run):
        annotated = annotate(path)
        with pytest.raises(LtmmError, match=f"{path.name}: has changed since"):
            report(run)
        assert path.read_text() == annotated
        path.unlink()


def test_a_report_without_a_receipt_is_kept_aside(run):
    (run / "report").mkdir()
    (run / "report" / "valid.csv").write_text("mine")
    report(run)
    assert (run / "superseded" / "1" / "report" / "valid.csv").read_text() == "mine"


def test_annotated_tables_stay(small, tmp_path):
    (tmp_path / "study.yaml").write_text("experiments: {a: {questions: 8}}")
    arguments = load_config("demo", ["generator.epochs=1"]), small, tmp_path / "run", tmp_path / "study.yaml"
    assert ablations(*arguments) == ablations(*arguments)
    annotated = annotate(tmp_path / "run" / "tables.md")
    with pytest.raises(LtmmError, match=r"tables\.md: has changed since"):
        ablations(*arguments)
    assert (tmp_path / "run" / "tables.md").read_text() == annotated


def test_a_runs_edited_records_are_kept(submit, run):
    submit("hardware.workers=1")
    assert not (run / "superseded").exists()
    annotated = {name: annotate(run / name) for name in ("config.yaml", "metrics.json", "origin.json")}
    submit("hardware.workers=1")
    assert (run / "config.yaml").read_text() == annotated["config.yaml"]
    submit()
    assert {path.name: path.read_text() for path in run.glob("superseded/*/*")} == annotated


def test_a_file_put_where_a_stage_failed_is_kept(small, tmp_path):
    pipeline = Pipeline(load_config("demo", ["split.folds=50"]), small, tmp_path)
    with pytest.raises(LtmmError, match="needs 50 labelled"):
        pipeline.run("split")
    (tmp_path / "split.json").write_text("mine")
    with pytest.raises(LtmmError, match="needs 50 labelled"):
        pipeline.run("split")
    assert (tmp_path / "superseded" / "1" / "split.json").read_text() == "mine"


def test_weights_are_as_readable_as_any_other_file(finished, tmp_path):
    export(finished, tmp_path / "exported")
    for folder in finished, tmp_path / "exported":
        files = [path for path in (folder / "models").rglob("*") if path.is_file()]
        (tmp_path / "usual").touch()
        assert {path.stat().st_mode for path in files} == {(tmp_path / "usual").stat().st_mode}


def test_make_bundle_deletes_nothing(tmp_path):
    stand_in = tmp_path / "ltmm-bin" / "ltmm"
    for path in stand_in, tmp_path / "ltmm/bundled/notes", tmp_path / "build/bundled/notes":
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    stand_in.write_text('#!/bin/sh\n[ "$1" = train ] || { mkdir -p "$2" && touch "$2/model.json"; }\n')
    stand_in.chmod(stat.S_IRWXU)
    make = ["make", "-f", ROOT / "Makefile", "bundle", "BIN=ltmm-bin", "INSTALLED="]
    subprocess.run(make, cwd=tmp_path, check=True, env={"PATH": os.environ["PATH"]})
    assert list(contents(tmp_path / "ltmm" / "bundled")) == ["model.json"]
    assert len(list(tmp_path.rglob("notes"))) == 2


def test_an_edited_copy_of_a_notebook_is_kept(tmp_path):
    nbformat = pytest.importorskip("nbformat")
    source, built = tmp_path / "a.ipynb", tmp_path / "built"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("6 * 7")]), source)
    built.mkdir()
    (built / "a.ipynb").write_text("mine")
    runpy.run_path(ROOT / "notebooks" / "execute.py")["execute"](source, built)
    assert nbformat.read(built / "a.ipynb", 4).cells[0].outputs[0].data["text/plain"] == "42"
    assert (built / "superseded" / "1" / "a.ipynb").read_text() == "mine"


def test_a_notebook_runs_with_other_settings_and_is_saved_with_its_own(tmp_path):
    nbformat = pytest.importorskip("nbformat")
    settings = nbformat.v4.new_code_cell('DATA = "own"', metadata={"tags": ["parameters"]})
    source = tmp_path / "a.ipynb"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[settings, nbformat.v4.new_code_cell("print(DATA)")]), source
    )
    runpy.run_path(ROOT / "notebooks" / "execute.py")["execute"](source, tmp_path, DATA="it's mine")
    saved, printing = nbformat.read(source, 4).cells
    assert (saved.source, printing.outputs[0].text) == ('DATA = "own"', "it's mine\n")
