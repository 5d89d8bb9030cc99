from pathlib import Path

import pytest

from ltmm import LtmmError, files


def test_an_output_replaces_only_its_own_unchanged_file(tmp_path):
    path = tmp_path / "out.txt"
    for text in "first", "second":
        files.write_output(path, text, "ltmm predict")
        assert path.read_text() == text
    with pytest.raises(LtmmError, match="name another file"):
        files.write_output(path, "a page", "ltmm ask")
    path.write_text("second, annotated")
    with pytest.raises(LtmmError, match="has changed since"):
        files.write_output(path, "third", "ltmm predict")
    assert path.read_text() == "second, annotated"


def test_an_equal_file_is_left_alone_and_does_not_become_ours(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("same")
    files.write_output(path, "same", "ltmm predict")
    assert not files.is_replaceable(path, "ltmm predict")


def test_a_link_or_a_folder_is_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to("absent")
    for path in tmp_path / "link", tmp_path:
        with pytest.raises(LtmmError, match="name another file"):
            files.write_output(path, "text", "ltmm predict")


def test_a_kill_between_the_receipt_and_the_file_leaves_it_replaceable(tmp_path, monkeypatch):
    path, replace = tmp_path / "out.txt", Path.replace
    files.write_output(path, "first", "ltmm predict")

    def interrupted(partial, target):
        if target == path:
            raise KeyboardInterrupt
        return replace(partial, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write_output(path, "second", "ltmm predict")
    assert path.read_text() == "first"
    assert files.is_replaceable(path, "ltmm predict")


def test_a_temporary_name_takes_no_file_of_the_users(tmp_path):
    (tmp_path / ".out.txt.partial").write_text("mine")
    files.write_text(tmp_path / "out.txt", "text")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".out.txt.partial", "out.txt"]
    assert (tmp_path / ".out.txt.partial").read_text() == "mine"
