import shutil

import pytest
import pytorch_lightning as pl
import torch
from forked import run_script
from pytorch_lightning.callbacks import EarlyStopping, LearningRateMonitor, ModelCheckpoint
from pytorch_lightning.tuner import Tuner

import ltmm

CLASSES = {
    "baseline": "BaselineRetriever",
    "prompt": "PromptRetriever",
    "contextual": "ContextualRetriever",
    "lstm": "LstmGenerator",
    "numbers_only": "NumbersOnlyGenerator",
    "transformer": "TransformerGenerator",
}
QUIET = {"accelerator": "cpu", "enable_progress_bar": False, "enable_model_summary": False}


@pytest.fixture(scope="module")
def data(small):
    return ltmm.FinQADataModule(small, {"method": "official"}, {"trees": 10}, questions_per_step=10)


def new(kind, *overrides):
    torch.manual_seed(0)
    settings = ltmm.load_config("demo", ["generator.beam=2", *overrides]).members[kind]
    return getattr(ltmm, CLASSES[kind])(settings)


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.parameters())


def test_the_manuals_example(manual, desk, sample):
    code = manual("adding-a-model", "python")[0]
    assert len(code.splitlines()) <= 15
    shutil.copytree(sample, desk / "data" / "sample", dirs_exist_ok=True)
    names = {}
    exec(code, names)
    assert names["figures"]["test_execution_accuracy"] > 0.6
    assert len(names["programs"]) == 80
    assert "countercomp" in (desk / "lightning_logs" / "version_0" / "metrics.csv").read_text()


@pytest.mark.parametrize("kind", CLASSES)
def test_every_loop_and_a_checkpoint(kind, data, small, tmp_path):
    model = new(kind)
    watch = {"monitor": f"valid_{model.metric}", "mode": "max"}
    best, rates = ModelCheckpoint(**watch), LearningRateMonitor()
    impatient = EarlyStopping(**watch, patience=1, min_delta=2)
    callbacks = [best, impatient, rates, ltmm.CounterComp()]
    trainer = pl.Trainer(
        max_epochs=9, callbacks=callbacks, default_root_dir=tmp_path, log_every_n_steps=1, **QUIET
    )
    trainer.fit(model, data)
    assert trainer.current_epoch == 2
    assert all(len(set(found)) == trainer.global_step for found in rates.lrs.values())

    loaded = type(model).load_from_checkpoint(best.best_model_path)
    assert loaded.settings == model.settings
    [valid], [test] = trainer.validate(loaded, data), trainer.test(loaded, data)
    assert valid[watch["monitor"]] == pytest.approx(best.best_model_score.item())
    assert {name.replace("test_", "valid_") for name in test} == set(valid)
    predictions = trainer.predict(loaded, data)
    assert list(map(len, predictions)) == [10, 10, 4]
    assert predictions == trainer.predict(model, data, ckpt_path="best")
    assert type(model).load_from_checkpoint(best.best_model_path, dropout=0.5).settings.dropout == 0.5


def test_resuming_reaches_the_weights_of_an_unbroken_fit(data, tmp_path):
    def fit(**options):
        model, every = (
            new("lstm", "generator.dropout=0.1"),
            ModelCheckpoint(tmp_path, "{epoch}", save_top_k=-1),
        )
        pl.Trainer(max_epochs=3, callbacks=[every], logger=False, **QUIET).fit(model, data, **options)
        return weights(model)

    assert torch.equal(fit(), fit(ckpt_path=tmp_path / "epoch=0.ckpt"))


def test_the_trainers_clipping_and_the_global_seed_count(data, monkeypatch):
    def fit(seed="0", **options):
        monkeypatch.setenv("PL_GLOBAL_SEED", seed)
        model = new("baseline")
        pl.Trainer(max_steps=2, barebones=True, limit_val_batches=0, accelerator="cpu", **options).fit(
            model, data
        )
        return weights(model)

    assert torch.equal(fit(), fit())
    assert not torch.equal(fit(), fit(seed="1"))
    assert not torch.equal(fit(), fit(gradient_clip_val=1e-9))


def test_overfitting_averaging_and_the_rate_finder(data, tmp_path):
    seen = []
    look = pl.callbacks.LambdaCallback(on_train_batch_start=lambda *given: seen.append(given[2]["target"]))
    options = {"logger": False, "enable_checkpointing": False, "default_root_dir": tmp_path, **QUIET}
    callbacks = [look, pl.callbacks.WeightAveraging(use_buffers=False)]
    pl.Trainer(max_epochs=2, overfit_batches=1, callbacks=callbacks, **options).fit(new("lstm"), data)
    assert torch.equal(*seen)
    tuner = Tuner(pl.Trainer(max_epochs=9, limit_val_batches=0, **options))
    assert (
        len(tuner.lr_find(new("baseline"), datamodule=data, num_training=4, update_attr=False).results["lr"])
        == 4
    )


def test_a_saved_model_is_trained_on_and_start_from_is_not_ignored(data, finished):
    def fit(model, **options):
        pl.Trainer(fast_dev_run=True, enable_checkpointing=False, **QUIET, **options).fit(model, data)

    saved = ltmm.Ensemble(finished).members["lstm"].model
    before = weights(saved)
    fit(saved)
    assert 0 < (weights(saved) - before).abs().max() < 0.01
    with pytest.raises(ltmm.LtmmError, match="start_from=bundled works only in"):
        fit(new("lstm", "generator.start_from=bundled"))
    with pytest.raises(ltmm.LtmmError, match="precision bf16-true is not one of"):
        fit(new("lstm"), precision="bf16-true")


def test_what_the_data_lack_is_named(small):
    only_train = ltmm.FinQADataModule(small / "train.json", lexical={"trees": 2})
    with pytest.raises(ltmm.LtmmError, match="has no labelled test file"):
        pl.Trainer(logger=False, **QUIET).test(new("baseline"), only_train)
    with pytest.raises(ltmm.LtmmError, match="metod is not a known setting"):
        ltmm.FinQADataModule(small, split={"metod": "official"})


TWO_PROCESSES = """
import sys, pytorch_lightning as pl, ltmm

data = ltmm.FinQADataModule(sys.argv[1], {"method": "official"}, {"trees": 10}, questions_per_step=7)
model = ltmm.LstmGenerator(ltmm.load_config("demo", ["generator.batch_size=2"]).generators["lstm"])
options = {"accelerator": "cpu", "logger": False, "enable_checkpointing": False}
trainer = pl.Trainer(max_epochs=1, devices=2, strategy="ddp_find_unused_parameters_true", **options)
trainer.fit(model, data)
together = trainer.predict(model, data)
open(f"rank{trainer.global_rank}", "w").write(repr(together))
import torch; torch.distributed.destroy_process_group()
"""


def test_two_processes_each_get_every_prediction_once(small, tmp_path):
    assert run_script(TWO_PROCESSES, small, folder=tmp_path).status == 0
    first, second = ((tmp_path / f"rank{rank}").read_text() for rank in (0, 1))
    assert first == second
    assert sum(map(len, eval(first, {"Candidate": dict}))) == 24
