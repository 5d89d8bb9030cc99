import numpy as np
import pytest
import torch
from rapidfuzz.distance import Levenshtein

from ltmm.countercomp.callback import CounterComp
from ltmm.countercomp.loss import adaptive_margin, intervention_words, triplet_loss
from ltmm.countercomp.sampler import Sampler, changed_step, perturbations
from ltmm.data.finqa import read_dataset
from ltmm.data.words import Role, split_words
from ltmm.models.batching import Item, chunks, training_batches
from ltmm.program.language import parse

SUBTRACT, RATE, ADD = parse("subtract(2, 1)"), parse("subtract(2, 1), divide(#0, 1)"), parse("add(2, 1)")
LONG = parse("add(1, 2), add(#0, 3), add(#1, 4), exp(#2, 2)")


def spans(question, facts):
    return intervention_words(split_words(question, Role.QUESTION), split_words(facts, Role.SENTENCE))


def test_the_papers_table_3():
    anchor = spans(
        "What was the net change in revenue from 2019 to 2020?",
        "2019 revenue was $80M. 2020 revenue was $60M.",
    )
    positive = spans(
        "What is the difference in operating expenses between 2018 and 2020?",
        "2018 operating expenses were $35M. 2020 operating expenses were $30M.",
    )
    negative = spans(
        "What was the rate of change of operating income from 2018 to 2019?",
        "2018 income from operating activities was $65M. 2019 income from operating activities was $60M.",
    )
    assert " ".join(anchor) == "what the net change in from to"
    assert " ".join(positive) == "what is the difference in between and"
    assert " ".join(negative) == "what the rate of change of to"
    assert (Levenshtein.distance(anchor, positive), Levenshtein.distance(anchor, negative)) == (5, 4)
    assert adaptive_margin(anchor, positive, negative) == pytest.approx(1 - (10 / 19 - 8 / 18))
    assert Sampler([SUBTRACT, SUBTRACT, RATE]).triplets([0, 1, 2], 1, np.random.default_rng(0))[0] == (
        0,
        1,
        2,
        1,
    )


def test_perturbations_are_exactly_one_edit_away():
    anchor = ("subtract", "divide")
    found = set(perturbations(anchor))
    assert {Levenshtein.distance(anchor, other) for other in found} == {1}
    assert len(found) == 2 + 2 * 9 + (3 * 10 - 2)
    assert [changed_step(anchor, other) for other in (("divide",), ("subtract",), (*anchor, "add"))] == [
        0,
        1,
        2,
    ]


def test_fallbacks():
    triplets = Sampler([LONG, SUBTRACT, ADD]).triplets([0, 1, 2], 20, np.random.default_rng(0))
    assert all(triplet.positive == triplet.anchor for triplet in triplets)
    assert {t.negative for t in triplets if t.anchor == 0} == {1, 2}
    assert {t.negative for t in triplets if t.anchor == 1} == {2}


def test_triplet_loss_squares_distances_and_hinges():
    anchor, positive, negative = torch.tensor([[[0.0], [0.0]], [[2.0], [0.0]], [[1.0], [3.0]]])
    assert triplet_loss(anchor, positive, negative, torch.tensor([0.5, 1.0])) == (4 - 1 + 0.5 + 0) / 2


def test_pools_match_the_papers_table_4(finqa):
    sampler = Sampler([label.program for label in read_dataset(finqa / "train.json.gz").labels])
    pools = [
        [len(sampler.positive_index[o]) - 1 for o in sampler.operators if min(len(o), 3) == n]
        for n in (1, 2, 3)
    ]
    assert [np.mean(pool) for pool in pools] == pytest.approx([1457, 913, 41], rel=0.03)


def test_grouping_gives_rare_programs_their_samples():
    programs = [SUBTRACT] * 56 + [ADD, RATE, LONG, LONG[:3]] * 2
    sampler, items = Sampler(programs), [Item(i, np.zeros(1)) for i in range(64)]

    def served(group):
        batches = training_batches(items, 16, np.random.default_rng(0), True, group)
        assert sorted(item.question for batch in batches for item in batch) == list(range(64))
        assert {len(batch) for batch in batches} == {16}
        draws = (
            sampler.triplets([item.question for item in batch], 1, np.random.default_rng(0))
            for batch in batches
        )
        return sum(triplet.positive != triplet.anchor for triplets in draws for triplet in triplets)

    assert served(chunks) < served(sampler.group) == 64


@pytest.mark.parametrize("kind", ["lstm", "numbers_only", "transformer"])
def test_off_changes_nothing_and_on_changes_training(train, kind):
    def weights(*settings):
        member, _, _ = train(kind, 32, [CounterComp(**s) for s in settings], epochs=1, dropout=0.1)
        return torch.nn.utils.parameters_to_vector(member.parameters())

    assert torch.equal(weights(), weights({"enabled": False}))
    # Both of these have CounterComp's batches, so only its loss can set them apart.
    assert not torch.equal(weights({"enabled": True}), weights({"enabled": True, "margin": 0.0}))


@pytest.mark.parametrize("kind", ["lstm", "numbers_only"])
def test_the_loss_reads_the_recurrent_hidden_states(train, kind):
    member, _, _ = train(kind, 8, epochs=1)
    hidden = []
    member.cell.register_forward_hook(lambda cell, inputs, output: hidden.append(output[0]))
    _, states = member.loss(member.collate(member.epoch_batches(0)[0]))
    assert torch.equal(states, torch.stack(hidden, 1))
