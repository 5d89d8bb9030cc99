"""Weights never run under code that computes something else than they were trained with."""

import pytest
import pytorch_lightning as pl

from ltmm import Ensemble, LtmmError, export, load_config
from ltmm.generators.transformer import TransformerGenerator
from ltmm.retrievers import lexical
from ltmm.retrievers.baseline import BaselineRetriever
from ltmm.study.ablations import ablations
from ltmm.training.trainer import fit


def edit_decode(monkeypatch, factor):
    decode = TransformerGenerator.decode

    def edited(self, *arguments):
        states, cache = decode(self, *arguments)
        return states * factor, cache

    monkeypatch.setattr(TransformerGenerator, "decode", edited)


def test_an_edited_decoder_is_refused_and_then_trained_again(submit, run, finished, tmp_path, monkeypatch):
    export(run, tmp_path / "exported")
    edit_decode(monkeypatch, 1.1)
    with pytest.raises(SystemExit, match=r"models/transformer: its code no longer computes.*--redo"):
        submit()
    for model in run, tmp_path / "exported":
        with pytest.raises(LtmmError, match="--retrain transformer"):
            Ensemble(model)
    assert submit("--redo") == {"transformer", "vote", "reranker"}
    weights = "models/transformer/model.safetensors"
    assert (run / "superseded" / "1" / weights).read_bytes() == (finished / weights).read_bytes()
    assert submit() == set()


def test_an_edit_that_only_rounds_differently_retrains_nothing(submit, monkeypatch):
    edit_decode(monkeypatch, 1 + 1e-6)
    assert submit() == set()


@pytest.mark.parametrize(
    ("member", "owner", "name"),
    [("baseline", BaselineRetriever, "forward"), ("lexical", lexical, "features")],
)
def test_an_edited_retriever_is_refused(submit, monkeypatch, member, owner, name):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: original(*arguments) + 1)
    with pytest.raises(SystemExit, match=f"models/{member}: its code no longer computes"):
        submit()


def test_a_killed_member_does_not_resume_under_other_code(questions_of, hardware, tmp_path, monkeypatch):
    def train(*callbacks):
        member = TransformerGenerator(load_config("demo", ["generator.epochs=2"]).generators["transformer"])
        fit(member, questions_of(8), tmp_path, hardware, callbacks)

    def fail(trainer, member):
        if trainer.current_epoch == 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(pl.callbacks.LambdaCallback(on_train_epoch_start=fail))
    edit_decode(monkeypatch, 1.1)
    with pytest.raises(LtmmError, match=r"resume\.ckpt: its code no longer computes"):
        train()


def test_a_study_does_not_report_old_results_for_new_code(small, tmp_path, monkeypatch):
    (tmp_path / "study.yaml").write_text("experiments: {a: {model: transformer, questions: 8}}")
    arguments = load_config("demo", ["generator.epochs=1"]), small, tmp_path / "run", tmp_path / "study.yaml"
    ablations(*arguments)
    edit_decode(monkeypatch, 1.1)
    with pytest.raises(LtmmError, match=r"a\.0: its code no longer computes"):
        ablations(*arguments)


def test_one_command_retrains_one_member(submit, run):
    assert submit("--retrain", "numbers_only") == {"numbers_only", "vote", "reranker"}
    assert (run / "superseded" / "1" / "models" / "numbers_only" / "model.safetensors").exists()
    with pytest.raises(SystemExit, match="no member 'lsmt' to retrain; there are lexical, "):
        submit("--retrain", "lsmt")


def test_retraining_one_member_is_no_consent_for_another(submit):
    with pytest.raises(SystemExit, match="models/lstm: epochs was 2"):
        submit("generators.lstm.epochs=1", "--retrain", "numbers_only")
