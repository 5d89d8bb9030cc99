"""The one error that users are meant to see."""

from pydantic import ValidationError


class LtmmError(Exception):
    """A problem that the user can fix. The command line prints it as one line, without a traceback."""


def describe(error: Exception) -> str:
    """The cause of a library's error in one line, with the field's name if it is a schema error."""
    if not isinstance(error, ValidationError):
        return next(iter(str(error).strip().splitlines()), type(error).__name__)
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    cause = {"missing": "is missing", "extra_forbidden": "is not a known setting"}.get(first["type"])
    if cause:
        return f"{field} {cause}"
    return ": ".join(filter(None, [field, first["msg"].removeprefix("Value error, ")]))
