import re
import shlex
import subprocess
from functools import partial
from pathlib import Path

import pytest

from ltmm import cli, load_config

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        (["demo"], ["submit", "--profile=demo"]),
        (
            ["ablations", "ONLY=none", "OTHERS=a.json b.json"],
            ["ablations", "--only", "none", "--others", "a.json", "b.json"],
        ),
        (["train-all", "RETRAIN=lstm"], ["train", "--retrain=lstm"]),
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
    assert shlex.split(printed.replace("\\\n", "").splitlines()[-1]) == [".venv/bin/ltmm", *command]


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


def test_the_readmes_answer_is_what_the_command_prints(bundled, monkeypatch, capsys):
    [(command, shown)] = re.findall(
        r"\$ \.venv/bin/ltmm (.*?)\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL
    )
    monkeypatch.chdir(ROOT)
    cli.main(shlex.split(command))
    without_confidence = partial(re.sub, r"confidence \d+", "")  # It rounds differently from CPU to CPU.
    assert without_confidence(capsys.readouterr().out) == without_confidence(shown)


@pytest.mark.parametrize(("page", "text"), [("README.md", "45.00%"), ("docs/ask.md", "12.5%")])
def test_the_python_examples_of_ask(bundled, monkeypatch, page, text):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    monkeypatch.chdir(ROOT)
    names = {}
    exec(code, names)
    assert names["answer"].text == text


def test_every_command_in_the_docs_parses_and_every_link_leads_somewhere():
    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")
        for command in re.findall(r"^(?:\.venv/bin/)?ltmm (.*)", blocks, re.MULTILINE):
            cli._parser().parse_args(shlex.split(re.sub(r" \[--.*", "", command), comments=True))
        for command in re.findall(r"^make (.*)", blocks, re.MULTILINE):
            subprocess.run(["make", "--dry-run", *shlex.split(command, comments=True)], cwd=ROOT, check=True)
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
