"""Speed against the reference recipe, on this machine. Needs a finished run; prints Markdown.

The reference recipe is FinQANet's settings on our own models: fp32, every input padded to 512 tokens,
batch 16, 30 decoder steps, every fact scored.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Literal

import pytorch_lightning as pl
from jsonargparse import auto_cli

from ltmm import Ensemble, load_config, read_examples
from ltmm.cli import default_profile
from ltmm.config import Config, GeneratorSettings, HardwareSettings, read_config
from ltmm.countercomp.callback import CounterComp
from ltmm.data.example import Dataset, Example
from ltmm.data.facts import render
from ltmm.data.scores import FactScores, ScoredQuestions, read_outputs
from ltmm.data.sources import Sources, default_data
from ltmm.files import read_json
from ltmm.hardware import Hardware
from ltmm.models.batching import Item
from ltmm.process import rare_collections
from ltmm.quiet import quiet_libraries
from ltmm.registry import MEMBERS
from ltmm.split import read_split
from ltmm.training.data import ScoredDataModule
from ltmm.training.trainer import fit

FP32 = HardwareSettings(precision="32-true")


def reference(encoder: str) -> Config:
    common = [f"encoder={encoder}", "frozen_epochs=0", "epochs=1"]
    overrides = [f"{family}.{setting}" for family in ("retriever", "generator") for setting in common]
    return load_config("paper", [*overrides, "generator.positive_only=false", "generator.width=256"])


def show(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


@rare_collections()
def training_rate(
    settings: GeneratorSettings,
    hardware: HardwareSettings,
    data: Dataset,
    scores: list[FactScores],
    count: int,
    countercomp: bool = False,
) -> float:
    """Questions a second in a second epoch, with batch building and without validation.

    It runs about `count` questions, in batches spread evenly over a whole epoch's range of lengths.
    """
    member = MEMBERS.resolve(settings.kind)(settings.model_copy(update={"epochs": 2, "frozen_epochs": 0}))
    whole_epoch, building, chosen = member.epoch_batches, [], []

    def some_batches(epoch: int) -> list[list[Item]]:
        started = time.perf_counter()
        batches = whole_epoch(epoch)
        building.append(time.perf_counter() - started)
        batches.sort(key=lambda batch: max(len(item.tokens) for item in batch))
        step = max(len(scores) // count, 1)
        chosen[:] = batches[min(step, len(batches)) // 2 :: step]
        return chosen

    member.epoch_batches = some_batches
    starts, ends = [], []
    watch = pl.callbacks.LambdaCallback(
        on_train_epoch_start=lambda *_: starts.append(time.perf_counter()),
        on_train_batch_end=lambda *_: ends.append(time.perf_counter()),
    )
    callbacks = [CounterComp(enabled=countercomp), watch]
    with tempfile.TemporaryDirectory() as folder:
        questions = ScoredQuestions.of(data, scores)
        parts = ScoredDataModule({"train": questions, "valid": questions[:1]}, seed=0)
        fit(member, parts, Path(folder), Hardware(hardware), callbacks)
    stepping = ends[-1] - starts[-1] - building[-1]
    return 1 / (stepping / sum(map(len, chosen)) + building[-1] / len(scores))


def training(config: Config, sources: Sources, run: Path, questions: int) -> None:
    data = sources.labelled.select(read_split(run / "split.json")["train"])
    scores = read_outputs(run / "models" / "lexical" / "train_scores.json", data.examples)
    ours = next(iter(config.generators.values()))
    few = max(questions // 32, 16)  # The reference pads every input alike, so any questions will do.
    some = Dataset(data.examples[:few], data.labels[:few])
    slow = training_rate(reference(ours.encoder).generators[ours.kind], FP32, some, scores[:few], few)
    plain, contrast = (
        training_rate(ours, config.hardware, data, scores, questions, on) for on in (False, True)
    )
    show(f"Generator training, reference recipe, {ours.encoder}", f"{slow:.2f} questions/s")
    show("Generator training, this profile", f"{plain:.1f} questions/s, **{plain / slow:.1f}x**")
    show("An epoch with CounterComp over one without", f"**{plain / contrast:.2f}x**")


def reference_rate(examples: list[Example]) -> float:
    """Questions a second for one retriever and one generator, with untrained heads."""
    config, hardware = reference("FacebookAI/roberta-base"), Hardware(FP32)
    retriever = MEMBERS.resolve("baseline")(config.retrievers["baseline"])
    generator = MEMBERS.resolve("lstm")(config.generators["lstm"])
    # Pages of the mean length stand for the whole set, which would take hours on a CPU.
    sizes = [len(render(example.page).items) for example in examples]
    mean = sum(sizes) / len(sizes)
    typical = [examples[i] for i in sorted(range(len(sizes)), key=lambda i: abs(sizes[i] - mean))]
    typical = typical[: 3 if hardware.accelerator == "cpu" else 64]
    everything = [{fact.key: 0.0 for fact in render(example.page).items} for example in typical]
    started = time.perf_counter()
    generator.predict(typical, retriever.predict(typical, everything, hardware), hardware)
    return len(typical) / (time.perf_counter() - started)


def command(*arguments: Any) -> tuple[float, float]:
    """The seconds and peak gigabytes of one call of `ltmm`."""
    started = time.perf_counter()
    # A small process in between, as Linux starts a child's peak memory at its parent's.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    )
    measure += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    peak = subprocess.check_output(
        [sys.executable, "-c", measure, sys.executable, "-m", "ltmm", *map(str, arguments)]
    )
    return time.perf_counter() - started, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e9


def prediction(test: Path, run: Path, model: Path, copies: int) -> None:
    show("`ltmm --help`", f"{command('--help')[0]:.2f} s")
    show("`ltmm evaluate`, test set", f"{command('evaluate', run / 'predictions.json', test)[0]:.2f} s")
    records, examples = read_json(test), read_examples(test)
    slow = reference_rate(examples)
    show("Prediction, reference recipe, roberta-base", f"{slow:.3f} questions/s")

    started = time.perf_counter()
    ensemble = Ensemble(model)
    show("Python, loading the model", f"{time.perf_counter() - started:.1f} s")
    for chosen in examples[:1], examples[1:301]:
        render.cache_clear()
        started = time.perf_counter()
        ensemble.predict(chosen)
        seconds = time.perf_counter() - started
        rate = len(chosen) / seconds
        show(
            f"Python, {len(chosen)} question(s)",
            f"{seconds:.1f} s, {rate:.1f} questions/s, {rate / slow:.0f}x",
        )

    # Each copy gets a page of its own, so that no cache can serve it.
    many = [
        r | {"id": f"{r['id']}/{n}", "post_text": [*r["post_text"], " " * n]}
        for n in range(copies)
        for r in records
    ]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "input.json"), Path(folder, "output.json")
        for chosen in [records[:1], records] + [many] * (copies > 1):
            source.write_text(json.dumps(chosen))
            seconds, memory = command("predict", source, "--model", model, "--output", output)
            rate = len(chosen) / seconds
            figures = f"{seconds:.1f} s, {memory:.2f} GB, {rate:.1f} questions/s, **{rate / slow:.0f}x**"
            show(f"`ltmm predict`, {len(chosen)} question(s), with start-up", figures)


@quiet_libraries()
def main(
    profile: str | None = None,
    data: str | None = None,
    run: str | None = None,
    model: str | None = None,
    questions: int = 512,
    copies: int = 10,
    only: Literal["training", "prediction"] | None = None,
) -> None:
    """Time training and prediction.

    Args:
        profile: Names the default run and data.
        data: The FinQA folder that the run was made from.
        run: A run that has made its submission.
        model: Predict with this exported model instead of the run.
        questions: Training questions per timed epoch.
        copies: How many times the test set the large input is.
        only: Time just this part.
    """
    folder = Path(run or f"checkpoints/{profile or default_profile()}")
    if not (folder / "predictions.json").exists():
        sys.exit(f"{folder}: is not a finished run; run `make ensemble-submit` first")
    config = read_config(folder / "config.yaml")
    if config.split.method == "kfold" and config.split.fold is None and only != "prediction":
        sys.exit(f"{folder}: is several folds; time the training of one, or pass --only prediction")
    sources = Sources(Path(data) if data else default_data(config.profile))
    print(f"| {Hardware(config.hardware).describe()} | |\n|---|---|")
    if only in (None, "training"):
        training(config, sources, folder, questions)
    if only in (None, "prediction"):
        prediction(sources.path("test"), folder, Path(model or folder), copies)


if __name__ == "__main__":
    auto_cli(main)
