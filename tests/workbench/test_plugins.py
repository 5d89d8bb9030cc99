import json
import shutil
import sys
from pathlib import Path

import pytest

import ltmm
from ltmm.registry import GENERATORS

GRU = "my_models.GruGenerator"


def lightnings(callback, arguments):
    return f"callbacks=[{{class_path: pytorch_lightning.callbacks.{callback}, init_args: {{{arguments}}}}}]"


@pytest.fixture
def mine(manual, desk):
    """The manual's two files in the working folder. Returns its two commands."""
    Path("my_models.py").write_text(manual("adding-a-model", "python")[1])
    Path("mine.yaml").write_text(manual("adding-a-model", "yaml")[0])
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
        (lightnings("EarlyStopping", "monitor: valid_recall@3"), "list it under retriever.callbacks"),
        (lightnings("StochasticWeightAveraging", "swa_lrs: 1e-3"), "set keep=last"),
        ("loggers=[absent.Logger]", "logger absent.Logger: cannot be imported"),
    ],
)
def test_a_mistake_is_named_before_any_training(mine, override, cause):
    with pytest.raises(ltmm.LtmmError, match=cause):
        ltmm.Pipeline(ltmm.load_config("mine.yaml", [override]), "data/sample", "run").run()
    assert not Path("run/models").exists()


def test_a_class_that_only_an_override_brings_into_use_needs_trust(finished, tmp_path):
    run = shutil.copytree(finished, tmp_path / "theirs")
    with (run / "config.yaml").open("a") as file:
        file.write("retrievers: {}\nretriever: {callbacks: [planted.Callback]}\n")
    assert ltmm.load_config(run / "config.yaml", ["callbacks=[mine.Callback]"]).callbacks
    with pytest.raises(ltmm.LtmmError, match=r"needs the class planted\.Callback"):
        ltmm.load_config(run / "config.yaml", ["retrievers.baseline={}"])


def test_the_working_folder_is_searched_only_for_the_named_class(mine):
    before = list(sys.path)
    assert GENERATORS.resolve("ltmm.generators.lstm.LstmGenerator") and GENERATORS.resolve(GRU)
    assert sys.path == before


def test_the_averaged_weights_that_were_validated_are_kept(desk, lean):
    average = "{class_path: pytorch_lightning.callbacks.EMAWeightAveraging, init_args: {decay: 9e-1}}"
    overrides = [
        f"generator.callbacks=[{average}, pytorch_lightning.callbacks.TQDMProgressBar]",
        "generator.epochs=5",
    ]
    config = ltmm.load_config("demo", [*lean, *overrides, "reranker.enabled=false", "split.method=official"])
    metrics = ltmm.Pipeline(config, "data/sample", "run").run("train")
    best = max(metrics["stages"]["models/lstm"]["valid_execution_accuracy"])
    assert metrics["valid"]["generators"]["lstm"]["execution_accuracy"] == pytest.approx(best, abs=1e-6)
