import re
import shlex
import subprocess
from pathlib import Path

import pytest

from ltmm import cli, load_config

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        (["demo"], ["submit", "--profile=demo"]),
        (["adv-split", "DATA=it's my data"], ["split", "--data=it's my data"]),
        (["train-all", "PROFILE=cpu", "DEVICES=2"], ["train", "hardware.devices=2", "--profile=cpu"]),
        (
            ["ensemble-submit", "SET=seed=1", "REDO=1", "RUN=~/r"],
            ["submit", "seed=1", "--redo", f"--run={Path.home()}/r"],
        ),
    ],
)
def test_make_targets_are_thin_calls(arguments, command):
    printed = subprocess.check_output(["make", "--dry-run", "--silent", *arguments], cwd=ROOT, text=True)
    assert shlex.split(printed.splitlines()[-1]) == [".venv/bin/ltmm", *command]


def test_the_manuals_overrides_are_valid():
    commands = re.findall(r"^ltmm (train .*)", (ROOT / "docs" / "configuration.md").read_text(), re.MULTILINE)
    assert commands
    for command in commands:
        options = cli._parser().parse_args(shlex.split(command)).train
        assert load_config("cpu", options.settings) != load_config("cpu")


def test_the_manuals_python_example_runs(tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "configuration.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert names["metrics"]["test"]["execution_accuracy"] > 0.8
