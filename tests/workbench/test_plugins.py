import json
import shutil
import sys
from pathlib import Path

import pytest

import ltmm

GRU = "my_models.GruGenerator"


@pytest.fixture
def mine(manual, desk, monkeypatch):
    """The manual's two files in the working folder. Returns its two commands."""
    Path("my_models.py").write_text(manual("adding-a-model", "python")[1])
    Path("mine.yaml").write_text(manual("adding-a-model", "yaml")[0])
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield manual("adding-a-model", "sh")[0].splitlines()
    sys.modules.pop("my_models", None)


def test_the_manuals_plug_ins_and_who_may_import_them(mine, ltmm_command, finished):
    submit, predict = mine
    ltmm_command(submit)
    run = Path("checkpoints/mine")
    logged = (run / "models/gru/logs/version_0/metrics.csv").read_text()
    assert "lr-MuonAdamW" in logged
    del sys.modules["my_models"]

    with pytest.raises(SystemExit, match=f"needs the class {GRU}.*--trust {GRU}"):
        ltmm_command(predict.partition(" --trust")[0])
    for untrusted in (
        lambda: ltmm.export(run, "export"),
        lambda: ltmm.Analyst(run).generator.candidates([]),
        lambda: ltmm.Ensemble(run, trust=["my_models.Other"]),
        lambda: ltmm.load_config(run / "config.yaml"),
    ):
        with pytest.raises(ltmm.LtmmError, match="needs the class my_models"):
            untrusted()
    ltmm.report(run)
    ltmm.blend([run, finished], "blend")
    assert "my_models" not in sys.modules

    ltmm_command(predict)
    assert Path("mine.json").read_text() == (run / "predictions.json").read_text()
    assert ltmm.Ensemble(run, trust=[GRU]).members["gru"].model.gru.num_layers == 2
    trusted = f"--trust {GRU} --trust my_models.SmallStates"
    assert "num_layers: 2" in ltmm_command(f"ltmm config --profile {run}/config.yaml {trusted}")
    with pytest.raises(SystemExit, match="callbacks was"):
        ltmm_command(submit.replace("submit", "submit callbacks=[]"))


def test_continuing_someone_elses_run_imports_nothing_that_it_names(desk, finished, small, quick):
    run = shutil.copytree(finished, desk / "theirs")
    (desk / "planted.py").write_text("open('imported', 'w')")
    member = run / "models/lstm/member.json"
    member.write_text(json.dumps(json.loads(member.read_text()) | {"kind": "planted.Model"}))
    ledger = json.loads((run / "stages.json").read_text())
    ledger["stages"]["models/lstm"]["digest"] = ltmm.files.digest(member.parent)
    (run / "stages.json").write_text(json.dumps(ledger))
    with pytest.raises(ltmm.LtmmError, match=r"needs the class planted\.Model"):
        ltmm.Pipeline(ltmm.load_config("demo", quick), small, run).run()
    assert not (desk / "imported").exists()


def test_a_study_takes_the_same_classes(mine, ltmm_command):
    Path("my_models.py").write_text(
        Path("my_models.py").read_text().replace("self, share)", "self, share=0.9)")
    )
    Path("study.yaml").write_text(f"experiments: {{a: {{model: {GRU}}}, b: {{loss: my_models.SmallStates}}}}")
    ltmm_command(
        "ltmm ablations generators.gru.callbacks=null --profile mine.yaml --data data/sample --run s",
        "--study=study.yaml",
    )
    first, second = (Path(f"s/{name}.0/model.safetensors").read_bytes() for name in "ab")
    assert first != second


def test_lightnings_callbacks_and_loggers_in_a_profile(desk, lean, load):
    stop = "{monitor: valid_execution_accuracy, mode: max, patience: 1, min_delta: 2}"
    overrides = [
        f"generator.callbacks=[{{class_path: pytorch_lightning.callbacks.EarlyStopping, init_args: {stop}}}]",
        "callbacks=[pytorch_lightning.callbacks.ModelCheckpoint]",
        "loggers=[{class_path: pytorch_lightning.loggers.CSVLogger, init_args: {save_dir: logs}}]",
        "generator.epochs=9",
        "generator.keep=last",
    ]
    metrics = ltmm.Pipeline(ltmm.load_config("demo", [*lean, *overrides]), "data/sample", "run").run("train")
    assert len(metrics["stages"]["models/lstm"]["valid_execution_accuracy"]) == 2
    assert sorted(path.name for path in Path("logs").iterdir()) == ["baseline", "lstm"]
    assert ltmm.load_config("run/config.yaml").loggers


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("generators.gru.kind=absent.Model", "generator absent.Model: cannot be imported"),
        ("generators.gru.kind=my_models.SmallStates", "not a subclass of ltmm.generators.base.Generator"),
        ("generators.gru.kind=ltmm.Generator", "it must define decode and remember"),
        ("callbacks=[my_models.SmallStates]", "callback my_models.SmallStates: .*share"),
        ("callbacks=[contercomp]", "no callback 'contercomp': give countercomp"),
        ("loggers=[absent.Logger]", "logger absent.Logger: cannot be imported"),
    ],
)
def test_a_mistake_is_named_before_any_training(mine, override, cause):
    with pytest.raises(ltmm.LtmmError, match=cause):
        ltmm.Pipeline(ltmm.load_config("mine.yaml", [override]), "data/sample", "run").run()
    assert not Path("run/models").exists()
