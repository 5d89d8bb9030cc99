import subprocess
import sys

import pytest

from ltmm import cli


@pytest.mark.parametrize(
    "command",
    [
        "predict in.json --output a --model b --model c",
        "export a --model=b --model=c",
        "split --run a --run b",
    ],
)
def test_a_repeated_option_is_refused(command, capsys):
    with pytest.raises(SystemExit):
        cli._parser().parse_args(command.split())
    assert "is given twice" in capsys.readouterr().err


def test_a_repeated_list_grows():
    options = cli._parser().parse_args(["ablations", "--only", "a", "b", "--only", "c"])
    assert options.ablations.only == ["a", "b", "c"]


def test_the_package_runs_as_a_module():
    assert "submit" in subprocess.check_output([sys.executable, "-m", "ltmm", "--help"], text=True)
