import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
import transformers

import ltmm
from ltmm import Ensemble, LtmmError, Pipeline, export, load_config, read_examples
from ltmm.cli import main
from ltmm.pipeline.models import BUNDLED
from ltmm.training.encoder import Encoder

REPORT = Path(__file__).parents[2] / "benchmarks" / "reports" / "freight.csv"


def test_the_bundled_model_is_small_and_holds_no_code():
    files = [path for path in BUNDLED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 40e6
    assert {path.suffix for path in files} == {".json", ".safetensors", ".txt"}


def test_the_command(bundled, tmp_path, capsys):
    questions = ["What share of total revenue came from Europe in 2024?", "What was goodwill in 2024?"]
    main(["ask", str(REPORT), *questions, "--json", "--html", str(tmp_path / "a.html")])
    share, goodwill = json.loads(capsys.readouterr().out)
    assert list(share) == ["question", "answer", "program", "facts", "confidence"]
    assert (share["answer"], share["program"], goodwill["answer"]) == (0.27334, "divide(768.4, 2811.2)", None)
    assert ">768.4</mark>" in (tmp_path / "a.html").read_text()


def test_a_dataframe_and_text(bundled):
    frame = pd.DataFrame({"2024": [5200, 310], "2023": [4000, 290]}, ["Revenue", "Rent"])
    found = ltmm.ask(frame, "By what percent did sales grow in 2024?", text="In thousands.", model=bundled)
    assert (found.answer, found.text) == (0.3, "30%")
    assert found.confidence > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "question 1: is empty"),
        (["a" * 1001], "longer than the limit"),
        (["Sales?", "--html", str(REPORT)], "is not a page of answers"),
        (["Sales?", "--model", "absent"], "absent: is not a finished run or an exported model"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(["ask", str(REPORT), *arguments])


def test_an_export_predicts_as_its_run_and_answers_questions(finished, small, tmp_path, capsys):
    export(finished, tmp_path / "model")
    examples = read_examples(small / "test.json")
    assert Ensemble(tmp_path / "model").predict(examples) == Ensemble(finished).predict(examples)
    main(["ask", str(REPORT), "What was Europe in 2023?", "--model", str(tmp_path / "model"), "--json"])
    assert json.loads(capsys.readouterr().out)[0]["answer"] == 701.5
    with pytest.raises(LtmmError, match="exists already"):
        export(finished, tmp_path / "model")


def test_a_compact_export_keeps_the_change_and_checks_its_encoder(small, tmp_path):
    def pretrain(seed):
        torch.manual_seed(seed)
        encoder = Encoder(load_config("demo").generators["lstm"])
        transformers.AutoModel.from_config(encoder.model.config).save_pretrained(tmp_path / "encoder")
        encoder.save_architecture(tmp_path / "encoder")

    pretrain(0)
    overrides = [f"generator.encoder={tmp_path}/encoder", "generator.epochs=2", "reranker.enabled=false"]
    Pipeline(load_config("bundled", [*overrides, "drills=20"]), small, tmp_path / "run").run("train")
    export(tmp_path / "run", tmp_path / "model", compact=True)

    trained, compact = (Ensemble(tmp_path / name).members["lstm"].model for name in ("run", "model"))
    name = "encoder.layer.0.output.dense.weight"
    before = trained.encoder.pretrained_weights(None)[name]
    moves = (
        model.encoder.model.state_dict()[name].flatten() - before.flatten() for model in (trained, compact)
    )
    assert torch.cosine_similarity(*moves, dim=0) > 0.9

    shutil.rmtree(tmp_path / "encoder")
    pretrain(1)
    with pytest.raises(LtmmError, match="not the one that this model was exported against"):
        Ensemble(tmp_path / "model")
