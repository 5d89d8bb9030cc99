"""Executes every notebook into a folder.

Into this folder, it replaces their saved outputs. In any other, an edited copy moves to `superseded/`.
"""

from pathlib import Path

import nbformat
from jsonargparse import auto_cli
from nbconvert.preprocessors import ExecutePreprocessor

from ltmm.data.sources import default_data
from ltmm.files import write_keeping, write_text


def execute(source: Path, folder: Path, **settings: str) -> None:
    """`settings` hold for this execution alone: the cell tagged `parameters` is saved as it was."""
    notebook = nbformat.read(source, as_version=4)
    tagged = [(cell, cell.source) for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())]
    for cell, _ in tagged:
        cell.source += "".join(f"\n{name} = {value!r}" for name, value in settings.items())
    ExecutePreprocessor(record_timing=False).preprocess(notebook, {"metadata": {"path": source.parent}})
    for cell, written in tagged:
        cell.source = written
    text = nbformat.writes(notebook) + "\n"
    if folder.resolve() == source.parent.resolve():
        write_text(source, text)
    else:
        write_keeping(folder, source.name, text, "make notebooks")
    print(f"Wrote {folder / source.name}")


def main(folder: str, profile: str = "demo", data: str | None = None, run: str | None = None) -> None:
    """Execute the notebooks.

    Args:
        folder: Where the executed copies go.
        profile: A profile's name, or a YAML file.
        data: The FinQA folder; by default the profile's.
        run: The run's folder. What it lacks is trained.
    """
    for notebook in sorted(Path(__file__).parent.glob("*.ipynb")):
        execute(
            notebook,
            Path(folder),
            PROFILE=str(Path(profile).resolve()) if Path(profile).is_file() else profile,
            DATA=str(Path(data or default_data(profile)).resolve()),
            RUN=str(Path(run or f"checkpoints/notebooks/{Path(profile).stem}").resolve()),
        )


if __name__ == "__main__":
    auto_cli(main)
