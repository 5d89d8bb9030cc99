"""Argument parsing and printing. Each command imports only what it needs, so that `--help` is instant."""

import argparse
import atexit
import json
import logging
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jsonargparse import ArgumentParser

from ltmm.process import rare_collections, skip_last_collections

GOALS = {
    "split": "Run adversarial validation and write the split.",
    "train": "Train all members, after any earlier stage that is missing.",
    "submit": "Vote and write the submission, after any earlier stage that is missing.",
}
HARDWARE = ("accelerator", "devices", "nodes", "precision")
MODEL_HELP = "a finished run or an exported folder; by default the bundled model"
TRUST_HELP = "a class that a run or an export may import; may be repeated"


class _Once(argparse.Action):
    """Argparse would let a repeated option replace the first. Here a list grows, and the rest are refused."""

    given = False

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.given and self.nargs != "+":
            parser.error(f"{option_string} is given twice, and takes one value")
        setattr(namespace, self.dest, [*getattr(namespace, self.dest), *values] if self.given else values)
        self.given = True


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="ltmm", description="Numerical reasoning over financial reports (FinQA).")
    parser.add_argument("--version", action="version", version=f"ltmm {version('ltmm')}")
    commands = parser.add_subcommands(dest="command")

    def command(name: str, description: str, loads_classes: bool = False) -> ArgumentParser:
        subparser = ArgumentParser(description=description)
        subparser.register("action", None, _Once)
        commands.add_subcommand(name, subparser, help=description)
        if loads_classes:
            subparser.add_argument("--trust", action="append", default=[], metavar="CLASS", help=TRUST_HELP)
        return subparser

    others = {
        "config": "Print the resolved settings.",
        "ablations": "Run the CounterComp paper's experiments.",
    }
    for name, description in (GOALS | others).items():
        sub = command(name, description, loads_classes=True)
        sub.add_argument(
            "settings", nargs="*", help="overrides such as generator.epochs=3; see `ltmm config`"
        )
        sub.add_argument(
            "--profile",
            help="demo, cpu, gpu, paper, finetune or a YAML file; by default gpu if there is one, else cpu",
        )
        if name == "ablations":
            sub.add_argument("--study", help="a YAML file of experiments; by default the paper's")
            sub.add_argument("--others", nargs="+", default=[], help="converted files to predict as well")
            sub.add_argument("--only", nargs="+", default=[], help="the names of the experiments to run")
        if name != "config":
            sub.add_argument(
                "--data",
                help="a folder of train, dev and test files, or one labelled file; by default FinQA",
            )
            sub.add_argument("--run", help="folder for the results; by default checkpoints/PROFILE")
            sub.add_argument(
                "--redo", action="store_true", help="move models whose settings changed aside and retrain"
            )
        if name in ("train", "submit"):
            sub.add_argument(
                "--retrain",
                nargs="+",
                default=[],
                metavar="MEMBER",
                help="move it aside, with what was built on it, and train it again",
            )

    sub = command("ask", "Answer questions about a report, and show the working.", loads_classes=True)
    sub.add_argument("report", help="a PDF, HTML, XLSX, CSV, TSV, Markdown or text file, or a folder of them")
    sub.add_argument("questions", nargs="*", help="each in quotation marks; with none, a prompt opens")
    sub.add_argument(
        "--with", action="append", default=[], metavar="FILE", help="another report; may be repeated"
    )
    sub.add_argument("--glossary", metavar="FILE", help="a YAML file of your own line items and metrics")
    sub.add_argument("--model", help=MODEL_HELP)
    sub.add_argument("--json", action="store_true", help="print JSON")
    sub.add_argument("--html", metavar="FILE", help="also write a page with the figures highlighted")

    sub = command("predict", "Answer the questions of a FinQA-format file.", loads_classes=True)
    sub.add_argument("input", help="a .json or .json.gz file, labelled or not")
    sub.add_argument("--model", help=MODEL_HELP)
    sub.add_argument("--output", required=True, help="where to write the predictions")
    for name in HARDWARE:
        sub.add_argument(f"--{name}", help=f"as the setting hardware.{name}")

    sub = command("export", "Copy a run's models into a folder that --model takes.", loads_classes=True)
    sub.add_argument("output", help="a new folder")
    sub.add_argument("--model", help=MODEL_HELP)
    sub.add_argument(
        "--compact", action="store_true", help="store only rounded changes to the hub's encoders"
    )

    sub = command("blend", "Pool runs and outside predictions, and write a submission.")
    sub.add_argument("sources", nargs="+", help="runs, and files or folders of predictions")
    sub.add_argument("--run", required=True, help="folder for the results")
    sub.add_argument("--data", help="folder of train, dev and test files; by default the first run's")

    sub = command("evaluate", "Score predictions by FinQA's official rules.")
    sub.add_argument("predictions", help="records of {id, predicted}, as JSON or JSON Lines")
    sub.add_argument("gold", help="the labelled FinQA file")
    sub.add_argument("--json", action="store_true", help="print JSON, with accuracies as fractions")

    sub = command("report", "Write a run's error analysis as an HTML page and a CSV file.")
    sub.add_argument("run", help="a finished run's folder")
    sub.add_argument("--split", choices=["valid", "test"], default="valid", help="the questions to analyse")
    sub.add_argument("--data", help="the run's data folder, if it has moved")

    sub = command("compare", "Test whether two predictions files differ, by the paired bootstrap.")
    sub.add_argument("a", help="the baseline's predictions")
    sub.add_argument("b", help="the other predictions")
    sub.add_argument("gold", help="the labelled FinQA file")
    sub.add_argument("--json", action="store_true", help="print JSON, with accuracies as fractions")

    sub = command("convert", "Turn another data set into FinQA's format.")
    sub.add_argument("source", choices=["tatqa", "hitab", "multihiertt"], help="the data set")
    sub.add_argument("input", help="its published file; for HiTab a .jsonl file with tables/raw/ beside it")
    sub.add_argument("output", help="a new .json file")
    return parser


def default_profile() -> str:
    from ltmm.hardware import usable_gpus

    return "gpu" if usable_gpus() else "cpu"


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"  # A report's text may not fit the terminal's.
    try:
        print(text.encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os._exit(141)


def _ask(options: Any) -> str | None:
    from ltmm.answering.analyst import Analyst
    from ltmm.answering.prompt import converse
    from ltmm.answering.question.reader import check_questions
    from ltmm.files import check_replaceable, write_output
    from ltmm.reports.report import read_report

    # Bad input is refused before the report is read.
    check_questions(options.questions or [])
    if options.html:
        check_replaceable(Path(options.html), "ltmm ask")
    analyst = Analyst(options.model, glossary=options.glossary, trust=options.trust)
    report = read_report([options.report, *options["with"]])
    for problem in report.problems:
        print(f"ltmm: not read: {problem}", file=sys.stderr)
    for hidden in report.left_out:
        print(f"ltmm: left out: {hidden}", file=sys.stderr)
    answers = analyst.ask(report, options.questions or [])
    for answer in converse(analyst, report) if not options.questions else ():
        _print(json.dumps(answer.to_dict()) if options.json else f"{answer}\n")
        answers.append(answer)
    if options.html and answers:
        write_output(Path(options.html), answers.to_html(), "ltmm ask")
    if not options.questions:
        return None
    return json.dumps([answer.to_dict() for answer in answers], indent=1) if options.json else str(answers)


def _evaluate(options: Any) -> str:
    from ltmm.evaluation.metrics import evaluate
    from ltmm.evaluation.tables import accuracy_table

    scores = evaluate(options.predictions, options.gold)
    return json.dumps(scores, indent=1) if options.json else accuracy_table(scores)


def _blend(options: Any) -> str:
    from ltmm.evaluation.tables import blend_report
    from ltmm.pipeline.blending import blend

    return (
        f"\n{blend_report(blend(options.sources, options.run, options.data))}\nResults are in {options.run}"
    )


def _report(options: Any) -> str:
    from ltmm.analysis.report import report

    return "Wrote {} and {}".format(*report(options.run, options.split, options.data))


def _compare(options: Any) -> str:
    from ltmm.evaluation.significance import compare
    from ltmm.evaluation.tables import comparison_table

    found = compare(options.a, options.b, options.gold)
    return json.dumps(found, indent=1) if options.json else comparison_table(found)


def _convert(options: Any) -> str:
    from ltmm.convert.run import CONVERTED, convert

    counts = convert(options.source, options.input, options.output)
    lines = [f"Wrote {counts.pop(CONVERTED)} questions to {options.output}. Left out: {sum(counts.values())}"]
    return "\n".join(lines + [f"{count:7}  {reason}" for reason, count in Counter(counts).most_common()])


def _ablations(options: Any) -> str:
    config = _settings(options)
    from ltmm.study.ablations import ablations

    return ablations(
        config, options.data, options.run, options.study, options.others, options.only, options.redo
    )


def _predict(options: Any) -> None:
    from ltmm.config import load_config
    from ltmm.pipeline.predict import predict

    overrides = [f"hardware.{name}={options[name]}" for name in HARDWARE if options[name]]
    predict(
        options.input, options.model, options.output, load_config("cpu", overrides).hardware, options.trust
    )


def _export(options: Any) -> str:
    from ltmm.pipeline.export import export

    export(options.model, options.output, options.compact, options.trust)
    return f"Wrote {options.output}"


def _settings(options: Any) -> Any:
    from ltmm.config import load_config

    return load_config(options.profile or default_profile(), options.settings or [], options.trust)


def _config(options: Any) -> str:
    from ltmm.config import dump_config

    return dump_config(_settings(options))


def _pipeline(goal: Any, options: Any) -> str:
    config = _settings(options)
    from ltmm.evaluation import tables
    from ltmm.pipeline.runner import Pipeline

    pipeline = Pipeline(config, options.data, options.run, options.redo, options.get("retrain", []))
    result = pipeline.run(goal)
    report = tables.split_report(result) if goal == "split" else tables.run_report(result)
    return f"\n{report}\nResults are in {pipeline.folder}"


COMMANDS: dict[str, Callable[[Any], str | None]] = {
    **{goal: partial(_pipeline, goal) for goal in GOALS},
    "config": _config,
    "ask": _ask,
    "predict": _predict,
    "export": _export,
    "blend": _blend,
    "evaluate": _evaluate,
    "report": _report,
    "compare": _compare,
    "convert": _convert,
    "ablations": _ablations,
}
"""Each does its command, and returns what it prints."""


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    from ltmm.errors import LtmmError

    # Under DDP every process runs this function, and only the first one speaks.
    first = not any(int(os.environ.get(name, 0)) for name in ("RANK", "LOCAL_RANK", "SLURM_PROCID"))
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ltmm").setLevel(logging.INFO if first else logging.ERROR)
    atexit.unregister(skip_last_collections)  # Once is enough, however often `main` is called.
    atexit.register(skip_last_collections)
    try:
        with rare_collections():  # Importing torch and Lightning alone makes a million objects.
            output = COMMANDS[options.command](options[options.command])
    except (LtmmError, OSError) as error:
        sys.exit(f"ltmm: error: {error}")
    except KeyboardInterrupt:
        print("ltmm: interrupted; the same command continues from here", file=sys.stderr)
        sys.exit(130)
    if output and first:
        _print(output)
