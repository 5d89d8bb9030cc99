"""Converting a whole file, and counting what is left out."""

import json
from collections import Counter
from pathlib import Path

from ltmm.convert import hitab, multihiertt, tatqa
from ltmm.convert.formulas import NotConverted
from ltmm.errors import LtmmError, describe
from ltmm.files import write_text

SOURCES = {"tatqa": tatqa, "hitab": hitab, "multihiertt": multihiertt}
CONVERTED = "converted"


def convert(source: str, input: Path | str, output: Path | str) -> dict[str, int]:
    """Write a FinQA file. Returns the number of questions converted, and of those left out by reason."""
    input, output = Path(input), Path(output)
    if source not in SOURCES:
        raise LtmmError(f"no converter {source!r}: give one of {', '.join(SOURCES)}")
    if output.exists():
        raise LtmmError(f"{output}: exists already; name a new file")
    records, counts = {}, Counter({CONVERTED: 0})
    try:
        for pending in SOURCES[source].questions(input):
            try:
                record = pending()
                if record["id"] in records:
                    raise NotConverted("the id is repeated")
                records[record["id"]] = record
                counts[CONVERTED] += 1
            except NotConverted as reason:
                counts[str(reason)] += 1
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else describe(error)
        raise LtmmError(
            f"{input}: question {counts.total() + 1}: is not in the format of {source}: {cause}"
        ) from error
    if not records:
        raise LtmmError(f"{input}: none of its {counts.total()} questions can be converted")
    write_text(output, "[\n" + ",\n".join(map(json.dumps, records.values())) + "\n]\n")
    return dict(counts)
