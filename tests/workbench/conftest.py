"""These tests use ltmm from outside, by the commands and the code that the manual shows."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from ltmm.cli import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def manual():
    def blocks(page, language):
        return re.findall(rf"```{language}\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.DOTALL)

    return blocks


@pytest.fixture
def ltmm_command(capsys):
    def run(line, *more):
        capsys.readouterr()
        main([*shlex.split(line, comments=True)[1:], *map(str, more)])
        return capsys.readouterr().out

    return run


@pytest.fixture
def desk(small, tmp_path, monkeypatch):
    """A user's working folder, with `data/sample`."""
    shutil.copytree(small, tmp_path / "data" / "sample")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def lean(quick):
    """One member of each family."""
    others = [
        "retrievers.prompt",
        "retrievers.contextual",
        "generators.numbers_only",
        "generators.transformer",
    ]
    return [*quick, *(f"{name}=null" for name in others)]


@pytest.fixture(scope="session")
def load():
    return lambda path: json.loads(Path(path).read_text())
