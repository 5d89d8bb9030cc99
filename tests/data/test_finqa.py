import gzip
import json

import pytest

from ltmm import LtmmError, files, read_examples
from ltmm.data.finqa import MAX_PAGE_CHARACTERS, find_split, read_dataset


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r.pop("table"), "table is missing"),
        (lambda r: r["qa"].pop("question"), "qa.question is missing"),
        (lambda r: r["qa"].pop("program"), "qa.program is missing"),
        (lambda r: r["qa"].update(program="divide(1, 0)", exe_ans=None), "qa.program: divide fails"),
        (lambda r: r["qa"].update(question="  "), "qa.question"),
        (lambda r: r["qa"].update(question="\\n"), "qa.question has no words"),
        (lambda r: r["qa"].update(program="add(1"), "qa.program"),
        (lambda r: r["qa"].update(exe_ans="many"), "qa.exe_ans"),
        (lambda r: r.update(table=["a", "b"]), "table.0"),
        (lambda r: r.update(pre_text="one string"), "pre_text"),
        (lambda r: r.update(pre_text=["x" * MAX_PAGE_CHARACTERS]), "the limit is"),
    ],
)
def test_a_bad_record_is_named(record, write, change, cause):
    bad = json.loads(json.dumps(record)) | {"id": "bad"}
    change(bad)
    with pytest.raises(LtmmError, match=rf"input.json: record 2 \(id 'bad'\): .*{cause}") as error:
        read_dataset(write([record, bad]))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'[{"id": }]', "not valid JSON.*line 1"),
        ("a.json", b"\xff\xfe\xfa", "not valid JSON"),
        ("a.json", b"[" * 100_000, "not valid JSON"),
        ("a.json", b"{}", "expected a JSON list"),
        ("a.json", b"[]", "at least one record"),
        ("a.json", b"[1]", "record 1: expected a JSON object"),
        ("a.json.gz", gzip.compress(b"[1, 2, 3]")[:-6], "cannot be read"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LtmmError, match=f"{name}: .*{cause}"):
        read_examples(tmp_path / name)


def test_the_size_limit_applies_after_unzipping(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(b" " * 2000))
    with pytest.raises(LtmmError, match="larger than the limit"):
        read_examples(tmp_path / "a.json.gz")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(record, write, tmp_path, encoding):
    (tmp_path / "b.json").write_text(json.dumps([record], indent=1), encoding, newline="\r\n")
    assert read_examples(tmp_path / "b.json") == read_examples(write([record]))


def test_cells_may_be_numbers_or_null(record, write):
    [example] = read_examples(write([record | {"table": [["sales", 1.5, None]]}]))
    assert example.page.table == (("sales", "1.5", ""),)


def test_examples_ignore_labels_and_unknown_fields(record, write):
    odd = record | {"qa": record["qa"] | {"program": 7, "model_input": []}, "derived": ["program"]}
    assert read_examples(write([odd], "odd.json")) == read_examples(write([record]))


def test_two_files_for_one_split_are_ambiguous(tmp_path):
    for name in "dev.json", "dev.json.gz":
        (tmp_path / name).touch()
    with pytest.raises(LtmmError, match="both"):
        find_split(tmp_path, "dev")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    files.write_text(tmp_path / "a", "old")
    with pytest.raises(OSError, match="full"), files.atomic(tmp_path / "a") as partial:
        partial.write_text("half")
        raise OSError("disk full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_later_format_is_refused(write):
    with pytest.raises(LtmmError, match="format version 2"):
        files.read_versioned(write({"version": 2}))
