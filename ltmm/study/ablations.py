"""The whole study as stages of one run folder, so that it resumes and takes new rows."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from ltmm.config import Config, Name, Settings
from ltmm.data.finqa import read_dataset
from ltmm.errors import LtmmError, describe
from ltmm.files import write_text
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.run import Run, Stage, digest
from ltmm.pipeline.schedule import run_stages
from ltmm.pipeline.sources import Sources, default_data
from ltmm.study.experiment import Experiment, run_experiment
from ltmm.study.tables import study_report
from ltmm.training.hardware import Hardware, on_first
from ltmm.training.quiet import quiet_libraries

DEFAULT = Path(__file__).with_name("ablations.yaml")


class Study(Settings):
    other_data: dict[Name, Path] = {}
    generator: dict[str, Any] = {}
    experiments: dict[Name, Experiment] = Field(min_length=1)


def _read_study(
    path: Path, config: Config, only: Sequence[str]
) -> tuple[dict[str, Experiment], dict[str, Path]]:
    try:
        study = Study.model_validate(yaml.safe_load(path.read_bytes()))
        if unknown := set(only) - study.experiments.keys():
            raise ValueError(f"has no experiment {min(unknown)!r}; there are {', '.join(study.experiments)}")
        if (
            unknown := {e.baseline for e in study.experiments.values() if e.baseline}
            - study.experiments.keys()
        ):
            raise ValueError(f"the baseline {min(unknown)!r} is not one of its experiments")
        experiments = {
            name: experiment.model_copy(update={"generator": study.generator | experiment.generator})
            for name, experiment in study.experiments.items()
            if name in (only or [name])
        }
        for experiment in experiments.values():
            experiment.settings(next(iter(config.generators.values())))
    except (ValueError, yaml.YAMLError) as error:
        raise LtmmError(f"{path}: {describe(error)}") from error
    return experiments, {name: path.parent / file for name, file in study.other_data.items()}


def ablations(
    config: Config,
    data: Path | str | None = None,
    run: Path | str | None = None,
    study: Path | str | None = None,
    others: Sequence[Path | str] = (),
    only: Sequence[str] = (),
    redo: bool = False,
) -> str:
    """Run the experiments that are not finished, and return the tables. A whole study saves them too."""
    quiet_libraries()
    experiments, files = _read_study(Path(study or DEFAULT), config, only)
    for file in map(Path, others):
        name = file.name.partition(".")[0]
        if name in ("train", "valid", "test", *files):
            raise LtmmError(f"{file}: the name {name!r} is taken; name each file after its data set")
        files[name] = file
    other_sets = {name: read_dataset(path) for name, path in files.items()}
    folder = Path(run) if run else Path("checkpoints", f"{config.profile}-ablations")
    hardware = Hardware(config.hardware)
    hardware.launch()
    sources = Sources(
        Path(data) if data else on_first(lambda: default_data(config.profile)), config.extra_train
    )
    build, ledger, plan = Builders(config, sources, folder), Run(folder, redo), []
    for name, experiment in experiments.items():
        own = files if experiment.facts == "gold" and experiment.split == "official" else {}
        settings = {
            **experiment.model_dump(exclude={"seeds", "generator", "baseline"}),
            **experiment.settings(next(iter(config.generators.values()))).model_dump(),
            **config.model_dump(include={"seed", "lexical", "countercomp"}),
            "split settings": config.split.model_dump(),
            "data": sources.fingerprints | {other: digest(path) for other, path in own.items()},
        }
        settings |= {"processes": hardware.processes} if hardware.parallel else {}
        for seed in experiment.seeds:
            work = partial(run_experiment, build, experiment, seed, own)
            plan.append(Stage(f"{name}.{seed}", work, (), settings, costly=True))
    with ExitStack() as stack:
        on_first(lambda: stack.enter_context(ledger.locked()))
        on_first(lambda: [ledger.check(stage) for stage in plan])
        run_stages(plan, ledger, hardware.workers())
        report = on_first(lambda: study_report(build, experiments, other_sets, ledger))
        if not only:
            on_first(lambda: write_text(folder / "tables.md", report))
    return report
