import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "ltmm"
PUBLIC_CAP_WORDS = re.compile(r"[A-Z]\w*[a-z]\w*")


def public_types(source: str) -> Iterator[str]:
    """The classes and the type aliases that a module defines at its top level."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.ClassDef(name=name) if not name.startswith("_"):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if PUBLIC_CAP_WORDS.fullmatch(name):
                    yield name


def test_classes_and_aliases_are_types_and_constants_are_not() -> None:
    source = "class Cell: ...\nclass _Own: ...\nRow = list[Cell]\nKey: TypeAlias = str\nMAX_ROWS = 9"
    assert list(public_types(source)) == ["Cell", "Row", "Key"]


def test_no_name_stands_for_two_types() -> None:
    modules = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        for name in set(public_types(path.read_text(encoding="utf-8"))):
            modules[name].append(str(path.relative_to(PACKAGE)))
    assert modules
    assert {name: paths for name, paths in modules.items() if len(paths) > 1} == {}
