"""A small synthetic data set in FinQA's format, for the demo and the tests. Its scores say nothing of FinQA.

`python -m ltmm.data.synthetic FOLDER` writes it.
"""

import json
import os
import random
import re
import sys
from pathlib import Path
from typing import Any

from ltmm.errors import LtmmError
from ltmm.files import holds, write_text
from ltmm.program.execute import execute
from ltmm.program.language import parse

SIZES = {"train": 120, "dev": 20, "test": 20, "private_test": 5}
"""Pages per split. Each has four questions."""
_ITEMS = [
    "net sales",
    "gross profit",
    "interest expense",
    "inventory",
    "goodwill",
    "dividends",
    "payroll",
    "royalties",
]
_TOPICS = ["rent", "advertising", "freight", "insurance"]
_FILLER = ["we operate {} stores .", "the board met {} times .", "we hold {} patents ."]
# A question, its program and its facts. A row holds a in the later year and b in the earlier; t is the total.
# A cost is c in the later year and d in the earlier.
_TEMPLATES = [
    ("what was the change in {item} from {before} to {year} ?", "subtract({a}, {b})", ["row"]),
    ("what was the growth rate of {item} in {year} ?", "subtract({a}, {b}), divide(#0, {b})", ["row"]),
    ("what portion of the total in {year} was {item} ?", "divide({a}, {t})", ["row", "total"]),
    ("what was the average of {item} ?", "table_average({item}, none)", ["row"]),
    ("was {item} higher in {year} than in {before} ?", "greater({a}, {b})", ["row"]),
    ("what was the combined {topic} cost for {year} and {before} ?", "add({c}, {d})", ["cost"]),
    (
        "by what percent did {topic} cost rise in {year} ?",
        "subtract({c}, {d}), divide(#0, {d}), multiply(#1, const_100)",
        ["cost"],
    ),
]


def vocabulary() -> list[str]:
    texts = [*_ITEMS, *_TOPICS, *_FILLER, *(question for question, _, _ in _TEMPLATES), "million millions"]
    return sorted(set(re.findall("[a-z]+", " ".join(texts))))


def _page(name: str, dice: random.Random) -> list[dict[str, Any]]:
    year = dice.randint(2002, 2019)
    amounts = iter(dice.sample(range(110, 990), 12))
    rows = {item: (next(amounts), next(amounts)) for item in dice.sample(_ITEMS, 4)}
    costs = {topic: (next(amounts) / 10, next(amounts) / 10) for topic in dice.sample(_TOPICS, 2)}
    totals = [sum(column) for column in zip(*rows.values(), strict=True)]
    table = [["( in millions )", str(year), str(year - 1)]]
    table += [[item, *(f"$ {cell}" for cell in cells)] for item, cells in (*rows.items(), ("total", totals))]
    pre_text = [filler.format(dice.randint(11, 99)) for filler in dice.sample(_FILLER, 2)]
    post_text = [
        f"{topic} cost was $ {c} million in {year} and $ {d} million in {year - 1} ."
        for topic, (c, d) in costs.items()
    ]
    records = []
    for number, (question, program, facts) in enumerate(dice.sample(_TEMPLATES, 4), 1):
        item, topic = dice.choice(list(rows)), dice.choice(list(costs))
        fields = {"item": item, "topic": topic, "year": year, "before": year - 1}
        (a, b), (c, d) = rows[item], costs[topic]
        fields |= {"a": a, "b": b, "c": c, "d": d, "t": totals[0]}
        keys = {
            "row": f"table_{1 + list(rows).index(item)}",
            "total": f"table_{len(table) - 1}",
            "cost": f"text_{len(pre_text) + list(costs).index(topic)}",
        }
        program = program.format(**fields)
        qa = {
            "question": question.format(**fields),
            "program": program,
            "exe_ans": execute(parse(program), table),
            "gold_inds": {keys[fact]: "" for fact in facts},
        }
        records.append(
            {"id": f"{name}-{number}", "pre_text": pre_text, "table": table, "post_text": post_text, "qa": qa}
        )
    return records


def _split_text(split: str, pages: int) -> str:
    dice = random.Random(split)
    records = [record for page in range(pages) for record in _page(f"synthetic/{split}/{page}", dice)]
    if split == "private_test":
        records = [record | {"qa": {"question": record["qa"]["question"]}} for record in records]
    return "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n"


def other_data(folder: Path, sizes: dict[str, int] = SIZES) -> Path | None:
    """A split in the folder that is not the sample's, if there is one."""
    for split, pages in sizes.items():
        for path in folder / f"{split}.json", folder / f"{split}.json.gz":
            if os.path.lexists(path) and not holds(path, _split_text(split, pages)):
                return path
    return None


def write_sample(folder: Path, sizes: dict[str, int] = SIZES) -> None:
    """Write the files that the folder lacks. It must hold no other data."""
    if path := other_data(folder, sizes):
        raise LtmmError(f"{path}: is not the synthetic sample's; name another folder")
    for split, pages in sizes.items():
        if not (path := folder / f"{split}.json").exists():
            write_text(path, _split_text(split, pages))


if __name__ == "__main__":
    try:
        write_sample(Path(sys.argv[1]))
    except (LtmmError, OSError) as error:
        sys.exit(f"ltmm: error: {error}")
