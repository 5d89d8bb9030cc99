"""Files of records, as a JSON list or as JSON Lines, with errors that name the record."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from ltmm.errors import LtmmError, describe
from ltmm.files import read_json_values


class Schema(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Record(Schema):
    id: str


R = TypeVar("R", bound=Record)


def read_records(path: Path, schema: type[R], need_ids: bool = False) -> Iterator[tuple[str, R]]:
    """Each validated record, with the words that name it in an error. One without an id gets its number."""
    values = read_json_values(path)
    content = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not content or content == [{}]:
        raise LtmmError(f"{path}: expected a JSON list, or JSON Lines, with at least one record")
    seen = set()
    for number, raw in enumerate(content, 1):
        where = f"{path}: record {number}"
        if not isinstance(raw, dict):
            raise LtmmError(f"{where}: expected a JSON object")
        where += f" (id {raw['id']!r})" if "id" in raw else ""
        default = {} if need_ids else {"id": f"{path.name.partition('.')[0]}-{number}"}
        try:
            record = schema.model_validate(default | raw)
        except ValueError as error:
            raise LtmmError(f"{where}: {describe(error)}") from error
        if record.id in seen:
            raise LtmmError(f"{where}: the id is repeated")
        seen.add(record.id)
        yield where, record
