"""The one registry: short names for our own models and callbacks, and import paths for anyone's.

Classes are imported when they are first needed, so that reading settings loads no torch.
"""

import pkgutil
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from ltmm.errors import LtmmError, describe

_IMPORT_PATH = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*[.:][^\W\d]\w*")
_INSTALLED = ("ltmm.", "pytorch_lightning.")
_ALWAYS_TRUSTED = ("pytorch_lightning.callbacks.", "pytorch_lightning.loggers.")


def _import(path: str) -> Any:
    """A user's module may lie in the working folder.

    That may be someone else's model, so no other import looks there: libraries try many optional modules.
    """
    if path.startswith(_INSTALLED):
        return pkgutil.resolve_name(path)
    before = sys.path
    sys.path = [*before, str(Path.cwd())]
    try:
        return pkgutil.resolve_name(path)
    finally:
        sys.path = before


class Family(NamedTuple):
    noun: str
    base: str
    """The class that each of its classes derives from."""
    names: dict[str, str]

    def check_name(self, name: str) -> str:
        if name not in self.names and not _IMPORT_PATH.fullmatch(name):
            choices = "".join(f"{known}, " for known in self.names)
            raise ValueError(f"no {self.noun} {name!r}: give {choices}a class such as my_module.MyClass")
        return name

    def resolve(self, name: str) -> Any:
        try:
            found = _import(self.names.get(self.check_name(name), name))
        except (ImportError, AttributeError, ValueError) as error:
            raise LtmmError(f"{self.noun} {name}: cannot be imported: {describe(error)}") from error
        base = pkgutil.resolve_name(self.base)
        if not (isinstance(found, type) and issubclass(found, base)):
            raise LtmmError(f"{self.noun} {name}: it is not a subclass of {self.base}")
        if missing := sorted(getattr(found, "__abstractmethods__", ())):
            raise LtmmError(f"{self.noun} {name}: it must define {' and '.join(missing)}")
        return found


RETRIEVERS = Family(
    "retriever",
    "ltmm.retrievers.base.Retriever",
    {
        "baseline": "ltmm.retrievers.baseline.BaselineRetriever",
        "prompt": "ltmm.retrievers.prompt.PromptRetriever",
        "contextual": "ltmm.retrievers.contextual.ContextualRetriever",
    },
)
GENERATORS = Family(
    "generator",
    "ltmm.generators.base.Generator",
    {
        "lstm": "ltmm.generators.lstm.LstmGenerator",
        "numbers_only": "ltmm.generators.numbers_only.NumbersOnlyGenerator",
        "transformer": "ltmm.generators.transformer.TransformerGenerator",
        "pvn": "ltmm.generators.baselines.pvn.Pvn",
        "tagop": "ltmm.generators.baselines.tagop.Tagop",
        "aligned_lstm": "ltmm.generators.baselines.compaqt.AlignedLstm",
        "aligned_tagop": "ltmm.generators.baselines.tagop.AlignedTagop",
    },
)
MEMBERS = Family("model", "ltmm.models.member.Member", RETRIEVERS.names | GENERATORS.names)
CALLBACKS = Family(
    "callback",
    "pytorch_lightning.Callback",
    {
        "countercomp": "ltmm.countercomp.callback.CounterComp",
        "literal": "ltmm.countercomp.variants.LiteralCounterComp",
        "operands": "ltmm.countercomp.variants.OperandContrast",
        "compaqt": "ltmm.generators.baselines.compaqt.CompAqt",
    },
)
LOGGERS = Family("logger", "pytorch_lightning.loggers.Logger", {})


def check_trusted(name: str, trust: Collection[str], source: Path) -> None:
    """For a name from a model's folder, which may be someone else's. Importing a module runs its code."""
    is_ours = any(name in (*family.names, *family.names.values()) for family in (MEMBERS, CALLBACKS))
    allowed = [trust] if isinstance(trust, str) else trust
    if _IMPORT_PATH.fullmatch(name) and not (is_ours or name.startswith(_ALWAYS_TRUSTED) or name in allowed):
        raise LtmmError(
            f"{source}: needs the class {name}, and importing it runs its code. If you trust that code, "
            f"add --trust {name} (Python: trust=[{name!r}])"
        )
