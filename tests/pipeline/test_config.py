import re
from pathlib import Path

import pytest

from ltmm import LtmmError, load_config
from ltmm.config import Config, GeneratorSettings, RetrieverSettings, dump_config


@pytest.mark.parametrize("profile", ["demo", "cpu", "gpu", "paper"])
def test_profiles_have_all_six_models_and_round_trip(profile, tmp_path):
    config = load_config(profile)
    kinds = {member.kind for member in (config.retrievers | config.generators).values()}
    assert kinds == {"baseline", "prompt", "contextual", "lstm", "numbers_only", "transformer"}
    (tmp_path / "own.yaml").write_text(dump_config(config))
    assert load_config(tmp_path / "own.yaml") == config


def test_overrides_reach_a_family_or_a_member_in_order():
    overrides = ["generator.epochs=3", "generators.lstm.epochs=5", "generators.numbers_only=null"]
    config = load_config("cpu", [*overrides, "generators.extra={kind: lstm, head_lr: 1e-3}"])
    assert {name: g.epochs for name, g in config.generators.items()} == {
        "lstm": 5,
        "transformer": 3,
        "extra": 3,
    }
    assert config.generators["extra"].head_lr == 0.001


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("generator.epoch=3", "epoch is not a known setting"),
        ("generator.epochs=0", "epochs: .*greater than 0"),
        ("generators.lsmt.epochs=1", "lsmt.kind"),
        ("generators.lsmt=null", "no generator 'lsmt'"),
        ("generators.prompt.kind=lstm", "'prompt' is taken"),
        ("generator=3", "must hold settings"),
        ("seed", "SETTING=VALUE"),
        ("seed=[", "not valid YAML"),
    ],
)
def test_bad_settings_are_named(override, cause):
    with pytest.raises(LtmmError, match=cause):
        load_config("demo", [override])


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(LtmmError, match="cpu, demo, finetune, gpu, paper"):
        load_config("tpu")


def test_the_manual_describes_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    sections = [field.annotation for field in Config.model_fields.values()]
    for section in [
        RetrieverSettings,
        GeneratorSettings,
        *(s for s in sections if hasattr(s, "model_fields")),
    ]:
        for name, field in section.model_fields.items():
            assert re.search(rf"{name}` \|.*\| {re.escape(field.description)} \|", manual), name
