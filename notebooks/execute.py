"""Executes every notebook into a folder: `python notebooks/execute.py FOLDER`.

Into this folder, it replaces their saved outputs. In any other, an edited copy moves to `superseded/`.
"""

import sys
from pathlib import Path

from nbconvert import NotebookExporter
from nbconvert.preprocessors import ExecutePreprocessor

from ltmm.files import write_keeping, write_text


def execute(source: Path, folder: Path) -> None:
    exporter = NotebookExporter(preprocessors=[ExecutePreprocessor(record_timing=False, enabled=True)])
    text, _ = exporter.from_filename(str(source))
    if folder.resolve() == source.parent.resolve():
        write_text(source, text)
    else:
        write_keeping(folder, source.name, text, "make notebooks")
    print(f"Wrote {folder / source.name}")


if __name__ == "__main__":
    for notebook in sorted(Path(__file__).parent.glob("*.ipynb")):
        execute(notebook, Path(sys.argv[1]))
