"""The whole study as stages of one run folder, so that it resumes and takes new rows."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from ltmm.config import Config, GeneratorSettings, Name, Settings, check_same_shape, read_yaml
from ltmm.data.finqa import read_dataset
from ltmm.data.sources import Sources, default_data
from ltmm.errors import LtmmError, describe
from ltmm.files import digest
from ltmm.hardware import Hardware, on_first
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.run import Run, Stage
from ltmm.pipeline.schedule import run_stages
from ltmm.quiet import quiet_libraries
from ltmm.study.experiment import Experiment, run_experiment
from ltmm.study.tables import study_report

log = logging.getLogger(__name__)
DEFAULT = Path(__file__).with_name("ablations.yaml")
TABLES = "tables.md"


class Study(Settings):
    other_data: dict[Name, Path] = {}
    generator: dict[str, Any] = {}
    experiments: dict[Name, Experiment] = Field(min_length=1)


def _with_their_starts(names: Sequence[str], experiments: dict[str, Experiment]) -> list[str]:
    """Those experiments, and all that they start from."""
    wanted = list(names)
    for name in wanted:
        if start := experiments[name].start_from:
            wanted.append(start)
    return wanted


def _check_starts(experiments: dict[str, Experiment], base: GeneratorSettings) -> None:
    for position, (name, experiment) in enumerate(experiments.items()):
        if (start := experiment.start_from) is None:
            continue
        if start not in list(experiments)[:position]:
            raise ValueError(f"{name}: start_from must name an earlier experiment")
        # On another split, that model may have trained on these validation questions.
        if experiment.split != experiments[start].split:
            raise ValueError(f"{name} starts from {start}, so it needs the same split")
        check_same_shape(name, experiment.settings(base), experiments[start].settings(base))


def _read_study(
    path: Path, base: GeneratorSettings, only: Sequence[str]
) -> tuple[dict[str, Experiment], dict[str, Path]]:
    try:
        study = Study.model_validate(read_yaml(path.read_bytes()))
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
        }
        _check_starts(experiments, base)
        if only:
            wanted = _with_their_starts(only, experiments)
            experiments = {name: experiment for name, experiment in experiments.items() if name in wanted}
        for name, experiment in list(experiments.items()):
            if obstacle := experiment.obstacle(experiment.settings(base).kind):
                is_needed = any(other.start_from == name for other in experiments.values())
                if experiment.model or only or is_needed:
                    raise ValueError(f"{name}: {obstacle}")
                log.warning("Leaving out %s: %s", name, obstacle)
                del experiments[name]
        if not experiments:
            raise ValueError(f"none of its experiments suits the model {base.kind}")
    except (ValueError, yaml.YAMLError) as error:
        raise LtmmError(f"{path}: {describe(error)}") from error
    return experiments, {name: path.parent / file for name, file in study.other_data.items()}


def _split_settings(config: Config, experiment: Experiment) -> dict[str, Any]:
    """For the ledger. What ltmm 0.1.0 lacked is named only where it makes a difference."""
    split = config.split
    settings: dict[str, Any] = {"split settings": split.model_dump(exclude={"seed", "fold", "shots"})}
    if split.seed != config.seed:
        settings["split.seed"] = split.seed
    if experiment.split == "compositional" and split.shots:
        settings["split.shots"] = split.shots
    return settings


def _recorded_split(ledger: Run) -> dict[str, Any]:
    """What `_split_settings` wrote, as a run would have it. Only a compositional experiment tells `shots`."""
    stored = [entry["settings"] for entry in ledger.entries.values()]
    if not stored:
        return {}
    settings = next((found for found in stored if found.get("split") == "compositional"), stored[0])
    shots = {"shots": settings["split.shots"]} if "split.shots" in settings else {}
    return {"method": settings.get("split"), "seed": settings.get("split.seed", settings.get("seed"))} | shots


@quiet_libraries()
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
    base = next(iter(config.generators.values()))
    experiments, files = _read_study(Path(study or DEFAULT), base, only)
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
    ledger = Run(folder, redo).read()
    config = config.continuing(_recorded_split(ledger))
    build, plan = Builders(config, sources, folder), []
    for name, experiment in experiments.items():
        own = files if experiment.facts == "gold" and experiment.split == "official" else {}
        generator = experiment.settings(base)
        settings = {
            **experiment.model_dump(exclude={"seeds", "generator", "baseline"}),
            "model": generator.kind,
            **generator.model_dump(),
            **config.model_dump(include={"seed", "lexical", "countercomp"}),
            **_split_settings(config, experiment),
            "data": sources.fingerprints | {other: digest(path) for other, path in own.items()},
        }
        settings["callbacks"] = [plugin.model_dump() for plugin in config.callbacks_of(generator)] or None
        experiment.generator_class(generator.kind)  # A mistyped class should not surface an hour from now.
        experiment.callbacks(generator, config)
        settings |= {"processes": hardware.processes} if hardware.parallel else {}
        probe = partial(experiment.probe, base)
        earlier = experiment.start_from
        start = f"{earlier}.{experiments[earlier].seeds[0]}" if earlier else None
        needs = [start] if start else []
        for seed in experiment.seeds:
            work = partial(run_experiment, build, experiment, seed, own, start)
            plan.append(Stage(f"{name}.{seed}", work, needs, settings, costly=True, probe=probe))
    with ExitStack() as stack:
        on_first(lambda: stack.enter_context(ledger.locked()))
        on_first(lambda: [ledger.check(stage) for stage in plan])
        if not only:
            on_first(lambda: ledger.check_unedited(TABLES))
        run_stages(plan, ledger, hardware.workers())
        report = on_first(lambda: study_report(build, experiments, other_sets, ledger))
        if not only:
            on_first(lambda: ledger.write(TABLES, report))
    return report
