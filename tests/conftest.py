import gc
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from ltmm.config import HardwareSettings, LexicalSettings, load_config
from ltmm.data.finqa import read_dataset
from ltmm.data.scores import ScoredQuestions
from ltmm.data.synthetic import write_sample

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000, 20, 20)  # With torch loaded, each full collection takes a third of a second.


@pytest.fixture(scope="session")
def finqa():
    folder = Path(__file__).parents[2] / "shared" / "data" / "finqa"
    if not folder.is_dir():
        pytest.skip("the real FinQA files are not in ../shared/data/finqa")
    return folder


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder)
    return folder


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Too little to learn from: for tests of the plumbing."""
    folder = tmp_path_factory.mktemp("small")
    write_sample(folder, {"train": 16, "dev": 6, "test": 6, "private_test": 2})
    return folder


@pytest.fixture(scope="session")
def quick():
    """Overrides that make the demo profile quick on `small`."""
    generators = ["epochs=2", "dropout=0.1", "beam=3", "optimizer=muon", "operand_loss=1"]
    return ["retriever.epochs=1", *(f"generator.{setting}" for setting in generators)]


@pytest.fixture(scope="session")
def finished(small, quick, tmp_path_factory):
    """A finished run on `small`. Tests that change it take `run`."""
    from ltmm import Pipeline

    folder = tmp_path_factory.mktemp("finished")
    Pipeline(load_config("demo", quick), small, folder).run()
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


@pytest.fixture
def submit(run, small, quick):
    """Calls `ltmm submit` on the finished run, and returns the members that it trained."""
    from ltmm.cli import main

    def written():
        return {path.parent.name: path.stat().st_mtime_ns for path in run.glob("models/*/member.json")}

    def submit(*arguments):
        before = written()
        main(["submit", *quick, *arguments, "--profile=demo", f"--data={small}", f"--run={run}"])
        return {name for name, time in written().items() if time != before.get(name)}

    return submit


@pytest.fixture(scope="session")
def hardware():
    from ltmm.hardware import Hardware

    return Hardware(HardwareSettings(accelerator="cpu", precision="32-true"))


@pytest.fixture(scope="session")
def task(sample):
    """The synthetic task: training data and its lexical scores, then the same for validation."""
    from ltmm.retrievers.lexical import LexicalRetriever

    train, valid = read_dataset(sample / "train.json"), read_dataset(sample / "dev.json")
    lexical, out_of_fold = LexicalRetriever.fit(train, LexicalSettings(trees=20), seed=0)
    return train, out_of_fold, valid, lexical.predict(valid.examples)


@pytest.fixture(scope="session")
def questions_of(task):
    """A data module of the task's first questions."""
    from ltmm.training.data import ScoredDataModule

    train, train_scores, valid, valid_scores = task
    parts = {
        "train": ScoredQuestions.of(train, train_scores),
        "valid": ScoredQuestions.of(valid, valid_scores),
    }
    return lambda count=None: ScoredDataModule({name: part[:count] for name, part in parts.items()}, seed=0)


@pytest.fixture(scope="session")
def train(questions_of, hardware, tmp_path_factory):
    """Trains a demo member on the first questions of the task. Returns it, its folder and its details."""
    import torch

    from ltmm.registry import MEMBERS
    from ltmm.training.trainer import fit

    def train(kind, questions=None, callbacks=(), hardware=hardware, **changes):
        config = load_config("demo")
        settings = (config.retrievers | config.generators)[kind].model_copy(update=changes)
        torch.manual_seed(0)
        member = MEMBERS.resolve(kind)(settings)
        folder = tmp_path_factory.mktemp(kind)
        return member, folder, fit(member, questions_of(questions), folder, hardware, callbacks)

    return train


@pytest.fixture(scope="session")
def bundled():
    """The default analyst, with its generator loaded. Only tests that may need the generator take it."""
    from ltmm import Analyst, LtmmError

    analyst = Analyst()
    try:
        analyst.generator.candidates([])
    except LtmmError as error:
        if not str(error).startswith("encoder "):
            raise
        pytest.skip(f"the bundled model's encoder cannot be fetched: {error}")
    return analyst


@pytest.fixture
def record():
    return {
        "id": "a-1",
        "pre_text": ["sales rose ."],
        "post_text": [],
        "table": [["", "2019", "2018"], ["sales", "$ 120", "$ 80"]],
        "qa": {
            "question": "what was the change in sales ?",
            "program": "subtract(120, 80)",
            "exe_ans": 40.0,
            "gold_inds": {"table_1": "x"},
        },
    }


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.json"):
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    return write
