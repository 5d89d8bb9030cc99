"""Where things lie in a run folder. An exported model has the same layout, with fewer files."""

from pathlib import Path

from ltmm.errors import LtmmError

BUNDLED = Path(__file__).parent / "bundled"

LEDGER = "stages.json"
CONFIG = "config.yaml"
METRICS = "metrics.json"
ORIGIN = "origin.json"
SPLIT = "split.json"
CONFIDENCE = "confidence.json"
MODEL = "model.json"
"""Names the member that has the last word. It is written when all of them are trained."""
BLEND = "blend.json"
PROPOSALS = "outputs/train/proposals.json"

# In a member's folder.
MEMBER = "member.json"
OUT_OF_FOLD = "train_scores.json"


def model_path(name: str) -> str:
    return f"models/{name}"


def output_path(split: str, name: str) -> str:
    return f"outputs/{split}/{name}.json"


def fold_path(fold: int) -> str:
    return f"folds/{fold}"


def submission_path(split: str, name: str) -> str:
    return name if split == "test" else f"{split}/{name}"


def check_finished(folder: Path) -> Path:
    if (folder / BLEND).is_file():
        raise LtmmError(f"{folder}: is a blend, which holds predictions and no model")
    if not (folder / MODEL).is_file():
        raise LtmmError(
            f"{folder}: is not a finished run or an exported model; "
            f"`ltmm train --run {folder}` makes or completes one"
        )
    return folder
