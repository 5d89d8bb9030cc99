"""What fine-tuning the bundled model is worth: on 300 TAT-QA questions, scored on the other pages.

The 300 keep only their page, question and program, as a user's own labels would. Prints Markdown.
"""

import json
import logging
import random
from collections import defaultdict
from pathlib import Path

from jsonargparse import auto_cli

import ltmm
from ltmm.convert.run import convert
from ltmm.evaluation.tables import accuracy_table, comparison_table
from ltmm.files import read_json, write_text

LABELS = 300


def divide(converted: Path, labels: Path, others: Path) -> None:
    pages = defaultdict(list)
    for record in read_json(converted):
        pages[json.dumps(record["table"])].append(record)
    own, rest = [], []
    for records in random.Random(0).sample(list(pages.values()), len(pages)):
        (own if len(own) + len(records) <= LABELS else rest).extend(records)
    bare = [record | {"qa": {key: record["qa"][key] for key in ("question", "program")}} for record in own]
    write_text(labels, json.dumps(bare))
    write_text(others, json.dumps(rest))


def main(tatqa_dev: Path, folder: Path, score: bool = True) -> None:
    """Fine-tune, and compare.

    Args:
        tatqa_dev: TAT-QA's published dev file.
        folder: For the converted files, the run and the predictions.
        score: Without it, only the run's own validation is printed, and the other pages stay unseen.
    """
    converted, labels, others = (folder / f"{name}.json" for name in ("converted", "labels", "others"))
    if not converted.exists():
        convert("tatqa", tatqa_dev, converted)
        divide(converted, labels, others)
    metrics = ltmm.Pipeline(ltmm.load_config("finetune"), labels, folder / "run").run("train")
    print(accuracy_table(metrics["valid"], f"Its own validation, after {metrics['seconds']:.0f} s (%)"))
    if score:
        for name, model in ("before", None), ("after", folder / "run"):
            ltmm.predict(others, model, folder / f"{name}.json")
            print(accuracy_table(ltmm.evaluate(folder / f"{name}.json", others), f"Other pages, {name} (%)"))
        print(comparison_table(ltmm.compare(folder / "before.json", folder / "after.json", others)))


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ltmm").setLevel(logging.INFO)
    auto_cli(main)
