"""Argument parsing and printing. Each command imports only what it needs, so that `--help` is instant."""

import json
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from jsonargparse import ArgumentParser

GOALS = {
    "split": "Run adversarial validation and write the split.",
    "train": "Train all members, after any earlier stage that is missing.",
    "submit": "Vote and write the submission, after any earlier stage that is missing.",
}
HARDWARE = ("accelerator", "devices", "nodes", "precision")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="ltmm", description="Numerical reasoning over financial reports (FinQA).")
    parser.add_argument("--version", action="version", version=f"ltmm {version('ltmm')}")
    commands = parser.add_subcommands(dest="command")

    def command(name: str, description: str) -> ArgumentParser:
        subparser = ArgumentParser(description=description)
        commands.add_subcommand(name, subparser, help=description)
        return subparser

    for name, description in (GOALS | {"config": "Print the resolved settings."}).items():
        sub = command(name, description)
        sub.add_argument(
            "settings", nargs="*", help="overrides such as generator.epochs=3; see `ltmm config`"
        )
        sub.add_argument(
            "--profile", help="demo, cpu, gpu, paper or a YAML file; by default gpu if there is one, else cpu"
        )
        if name in GOALS:
            sub.add_argument(
                "--data", help="folder of train, dev and test files; by default the official ones, in data/"
            )
            sub.add_argument("--run", help="folder for the results; by default checkpoints/PROFILE")
            sub.add_argument(
                "--redo", action="store_true", help="move models whose settings changed aside and retrain"
            )

    sub = command("predict", "Answer the questions of a FinQA-format file with a finished run.")
    sub.add_argument("input", help="a .json or .json.gz file, labelled or not")
    sub.add_argument("--model", required=True, help="the run's folder")
    sub.add_argument("--output", required=True, help="where to write the predictions")
    for name in HARDWARE:
        sub.add_argument(f"--{name}", help=f"as the setting hardware.{name}")

    sub = command("evaluate", "Score predictions by FinQA's official rules.")
    sub.add_argument("predictions", help="a JSON list of {id, predicted}")
    sub.add_argument("gold", help="the labelled FinQA file")
    sub.add_argument("--json", action="store_true", help="print JSON, with accuracies as fractions")
    return parser


def default_profile() -> str:
    import torch

    return "gpu" if torch.cuda.is_available() else "cpu"


def _run(command: str, options: Any) -> str:
    """Do the command, and return what it prints."""
    from ltmm.config import dump_config, load_config
    from ltmm.evaluation import tables

    if command == "evaluate":
        from ltmm.evaluation.metrics import evaluate

        scores = evaluate(options.predictions, options.gold)
        return json.dumps(scores, indent=1) if options.json else tables.accuracy_table(scores)
    if command == "predict":
        overrides = [f"hardware.{name}={options[name]}" for name in HARDWARE if options[name]]
        hardware = load_config("cpu", overrides).hardware
        from ltmm.pipeline.models import predict
        from ltmm.training.quiet import quiet_libraries

        quiet_libraries()
        predict(options.input, options.model, options.output, hardware)
        return ""
    config = load_config(options.profile or default_profile(), options.settings or [])
    if command == "config":
        return dump_config(config)
    from ltmm.pipeline.stages import Pipeline
    from ltmm.training.quiet import quiet_libraries

    quiet_libraries()
    pipeline = Pipeline(config, options.data, options.run, options.redo)
    result = pipeline.run(command)  # type: ignore[arg-type]
    report = tables.split_report(result) if command == "split" else tables.run_report(result)
    return f"\n{report}\nResults are in {pipeline.folder}"


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    from ltmm.errors import LtmmError

    # Under DDP every process runs this function, and only the first one speaks.
    first = not any(int(os.environ.get(name, 0)) for name in ("RANK", "LOCAL_RANK", "SLURM_PROCID"))
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ltmm").setLevel(logging.INFO if first else logging.ERROR)
    try:
        output = _run(options.command, options[options.command])
    except (LtmmError, OSError) as error:
        sys.exit(f"ltmm: error: {error}")
    except KeyboardInterrupt:
        print("ltmm: interrupted; the same command continues from here", file=sys.stderr)
        sys.exit(130)
    if output and first:
        print(output)
