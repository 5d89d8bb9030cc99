import random
from types import SimpleNamespace

import pytest

from ltmm import LtmmError, Pipeline, load_config
from ltmm.config import SplitSettings
from ltmm.data.example import Dataset, Example, Page
from ltmm.split import commonest_words, make_split


def examples(name, pages, marker=""):
    dice = random.Random(name)
    texts = [" ".join([*(f"w{dice.randrange(150)}" for _ in range(40)), marker]) for _ in range(pages)]
    return [
        Example(f"{name}{p}-{q}", "why ?", Page((text,), (), ()))
        for p, text in enumerate(texts)
        for q in range(4)
    ]


def split_of(train, dev, test, settings):
    sources = SimpleNamespace(labelled=Dataset(train + dev, []), dev=Dataset(dev, []), tests={"test": test})
    return make_split(sources, settings)


def test_memorising_pages_is_not_reported_as_a_gap():
    found = split_of(examples("a", 200), examples("b", 40), examples("t", 80), SplitSettings())["adversarial"]
    assert found["auc"] < 0.62
    assert found["auc_ungrouped"] > 0.85


def test_a_real_gap_is_found_named_and_moved_to_validation():
    train, dev = examples("plain", 130) + examples("alike", 20, "merger"), examples("dev", 10)
    split = split_of(train, dev, examples("t", 60, "merger"), SplitSettings(valid_size=78))
    assert split["adversarial"]["auc"] > 0.85
    assert next(iter(split["adversarial"]["top_features"])) == "page: merger"
    assert len(split["valid"]) == 80
    assert sum("alike" in key for key in split["valid"]) >= 60  # By chance, 10.
    assert not {key.split("-")[0] for key in split["valid"]} & {key.split("-")[0] for key in split["train"]}
    assert sorted(split["train"] + split["valid"]) == sorted(example.id for example in train + dev)


def test_the_official_split_needs_no_classifier():
    parts = examples("a", 2), examples("b", 1), examples("t", 1)
    assert split_of(*parts, SplitSettings(method="official"))["valid"] == [example.id for example in parts[1]]
    with pytest.raises(LtmmError, match=r"split\.method=official"):
        split_of(*parts, SplitSettings())


def test_only_its_own_seed_moves_the_split(sample, tmp_path):
    def valid(seed):
        config = load_config("demo", [seed])
        return Pipeline(config, sample, tmp_path / seed).run("split")["valid"]

    assert valid("seed=0") == valid("seed=3") != valid("split.seed=3")


def test_equally_common_words_are_kept_in_alphabetical_order_on_every_cpu():
    words = [f"w{number:04}" for number in range(900)]
    kept = commonest_words([" ".join(words), " ".join(words[::3])]).columns
    rare = [word for word in words if word not in words[::3]]
    assert list(kept) == sorted(words[::3] + rare[:100])
