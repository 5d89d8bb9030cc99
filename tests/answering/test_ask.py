import json
import shutil
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest
import torch
import transformers

import ltmm
from ltmm import Ensemble, LtmmError, Pipeline, export, load_config, read_examples
from ltmm.cli import main
from ltmm.layout import BUNDLED
from ltmm.models.encoder import Encoder

REPORT = Path(__file__).parents[2] / "benchmarks" / "reports" / "freight.csv"


def test_the_bundled_model_is_small_and_holds_no_code():
    files = [path for path in BUNDLED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 40e6
    assert {path.suffix for path in files} == {".json", ".safetensors", ".txt"}


def test_json_keeps_its_fields_and_gains_value_unit_and_reason(capsys):
    questions = [
        "What share of total revenue came from Europe in 2024?",
        "Europe in 2023?",
        "Goodwill in 2024?",
    ]
    main(["ask", str(REPORT), *questions, "--json"])
    share, europe, goodwill = json.loads(capsys.readouterr().out)
    assert list(share)[:8] == [
        "question",
        "answer",
        "program",
        "facts",
        "confidence",
        "value",
        "unit",
        "reason",
    ]
    assert (share["answer"], share["program"], share["unit"]) == (0.27334, "divide(768.4, 2811.2)", "percent")
    assert (share["value"], share["reason"]) == (pytest.approx(768.4 / 2811.2), None)
    assert (europe["answer"], europe["value"], europe["unit"]) == (701.5, 701.5e6, "$")
    assert europe["program"] == "multiply(701.5, const_1)"
    cited = {
        "value": 701.5,
        "text": "701.5",
        "table": 1,
        "row": "Europe",
        "column": "FY2023",
        "sentence": None,
    }
    assert europe["facts"][0].items() >= (cited | {"file": "freight.csv"}).items()
    assert "goodwill" in goodwill.pop("reason").lower()
    assert not any(value for name, value in goodwill.items() if name != "question")


def test_a_citation_gives_the_title_row_and_column_or_the_sentence(annual):
    questions = ["What was diluted EPS in 2023?", "What was advertising expense in 2024?"]
    [in_table], [in_prose] = (answer.facts for answer in ltmm.ask(annual, questions))
    assert (in_table.file, in_table.title) == ("harbor-2024.html", "CONSOLIDATED STATEMENTS OF INCOME")
    assert (in_table.row, in_table.column) == ("Earnings per share: Diluted", "Year Ended December 31, 2023")
    assert in_prose.source == "harbor-2024.html, “Advertising expense was $85 million in 2024.”"


def test_the_page_marks_each_figure_and_links_to_it(tmp_path):
    questions = ["What share of total revenue came from Europe in 2024?", "Europe in 2024?", "Goodwill?"]
    main(["ask", str(REPORT), *questions, "--html", str(tmp_path / "a.html")])
    page = lxml.html.parse(tmp_path / "a.html")
    marks = {f"#{mark.get('id')}": mark.text for mark in page.iter("mark")}
    assert sorted(marks.values()) == ["2,811.2", "768.4"]
    assert {link.get("href"): link.text for link in page.iter("a")} == marks


def test_the_page_replaces_only_its_own_unchanged_page(tmp_path):
    path = tmp_path / "a.html"
    for question in "Europe in 2023?", "Europe in 2024?":
        main(["ask", str(REPORT), question, "--html", str(path)])
    page = path.read_text(encoding="utf-8")
    assert "Europe in 2024?" in page
    for mine in page.replace("Europe in 2024?", "My own note"), "<p>My own page</p>":
        path.write_text(mine, encoding="utf-8")
        with pytest.raises(SystemExit, match=r"a\.html"):
            main(["ask", str(REPORT), "Europe in 2022?", "--html", str(path)])
        assert path.read_text(encoding="utf-8") == mine


def test_a_reports_text_stays_text_in_the_page(no_generator):
    hostile = (
        "<img src=x onerror=a()> Debt was $1.2 billion.\n\nItem\t2024\nRent <script>alert(1)</script>\t8"
    )
    answers = ltmm.ask(None, ["What was rent in 2024?", "What was debt?", "<b>Sales</b>?"], text=hostile)
    for html in answers.to_html(), answers._repr_html_():
        page = lxml.html.fromstring(html)
        assert not page.xpath("//script | //img | //b | //*[@src] | //a[not(starts-with(@href, '#'))]")
        assert "<script>alert(1)</script>" in page.text_content()
        assert {mark.text for mark in page.iter("mark")} == {"8", "$1.2 billion"}


def test_look_ups_formulas_and_refusals_import_nothing_heavy(filings, annual_pdf):
    code = "import sys; from ltmm.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    questions = ["Revenue in 2024?", "What was the 2024 current ratio?", "What was the backlog in 2024?"]
    arguments = ["ask", filings / "harbor-2023.html", *questions, "--with", annual_pdf, "--json"]
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True
    )
    assert [answer["value"] for answer in json.loads(done.stdout)] == [5000e6, 2, None]
    assert not {"torch", "pandas", "lightgbm", "sklearn", "transformers"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "question 1: is empty"),
        (["a" * 1001], "longer than the limit"),
        (["Sales?", "--with", "absent.csv"], "absent.csv"),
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
    analyst = ltmm.Analyst(tmp_path / "model")
    assert analyst.generator.candidates(examples) == ltmm.Analyst(finished).generator.candidates(examples)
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
    before = trained.encoder.pretrained_weights()[name]
    moves = (
        model.encoder.model.state_dict()[name].flatten() - before.flatten() for model in (trained, compact)
    )
    assert torch.cosine_similarity(*moves, dim=0) > 0.9

    shutil.rmtree(tmp_path / "encoder")
    pretrain(1)
    with pytest.raises(LtmmError, match="has changed since the model was trained from it"):
        Ensemble(tmp_path / "model")
