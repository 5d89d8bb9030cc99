import subprocess
import sys

import numpy as np
import pytest
import torch

from ltmm import load_config
from ltmm.countercomp.callback import CounterComp
from ltmm.countercomp.variants import LiteralCounterComp, OperandContrast, perturb
from ltmm.data.example import Example, Page
from ltmm.generators.baselines.compaqt import AlignedLstm, Alignment, CompAqt, Realigner, alignment_loss
from ltmm.generators.baselines.pvn import Pvn
from ltmm.generators.baselines.tagop import OPERATORS, AlignedTagop, Choice, Tagop, write
from ltmm.generators.options import SYMBOL, Options
from ltmm.program.language import parse, unparse
from ltmm.training.trainer import fit


@pytest.fixture
def trained(questions_of, hardware, tmp_path):
    def trained(kind, callbacks=(), questions=32, epochs=1):
        torch.manual_seed(0)
        model = kind(
            load_config("demo", [f"generator.epochs={epochs}", "generator.beam=2"]).generators["lstm"]
        )
        model.details = fit(model, questions_of(questions), tmp_path, hardware, callbacks)
        return model

    return trained


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.parameters())


# The frozen encoder of PVN is a random one here, and TAGOP cannot write every program.
@pytest.mark.parametrize(("kind", "least"), [(Pvn, 0.4), (Tagop, 0.6), (AlignedLstm, 0.7)])
def test_learns_the_synthetic_task_and_reloads(trained, task, hardware, tmp_path, kind, least):
    model = trained(kind, questions=None, epochs=8)
    best = max(model.details["valid_execution_accuracy"])
    assert best >= least
    reloaded, (*_, valid, scores) = kind.load(model.settings, tmp_path), task
    figures = reloaded.measure(reloaded.predict(valid.examples, scores, hardware), valid, scores)
    assert figures["execution_accuracy"] == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("kind", [AlignedLstm, AlignedTagop, Pvn])
def test_compaqts_loss_reaches_each_model(trained, kind):
    model = trained(kind, [CompAqt()])
    model.zero_grad()
    model.loss(model.collate(model.epoch_batches(0)[0]))
    alignment_loss(model.alignment).backward()
    assert model.project.weight.grad.abs().sum() > 0
    assert not torch.equal(weights(model), weights(trained(kind)))


@pytest.mark.parametrize("kind", [Tagop, Pvn])
def test_countercomps_loss_reaches_each_model(trained, kind):
    without_margin = CounterComp(margin=0.0)
    assert not torch.equal(weights(trained(kind, [CounterComp()])), weights(trained(kind, [without_margin])))


def test_compaqts_prior_is_the_distance_to_the_nearest_token_less_the_last_attention():
    states = torch.tensor([[[1.0, 0], [1, 0], [0, 1], [0, 1]]])
    start = Realigner(2).start(states, torch.tensor([[True, True, True, False]]))
    assert start.nearest.tolist() == [[0, 0, 0.5, 0]]
    first, second = torch.tensor([[[0.25, 0.75]]]), torch.tensor([[[1.0, 0.0]]])
    alignment = Alignment([first, second], torch.tensor([[0.5]]), torch.ones(1, 1, 2, dtype=torch.bool))
    assert alignment_loss(alignment).item() == pytest.approx((2 * 0.25**2 + 0.75**2) / 3)


def test_pvn_keeps_its_encoder_and_learns_to_say_the_operators(trained):
    def distance(model):
        batch = model.eval().collate(model.epoch_batches(0)[0])
        said = model.to_phrase(model.loss(batch)[1][:, 0])
        return 1 - torch.cosine_similarity(said, model.phrases[batch["target"][:, 0]]).mean()

    brief, longer = trained(Pvn), trained(Pvn, epochs=12)
    assert torch.equal(weights(brief.encoder), weights(longer.encoder))
    assert distance(longer) < 0.5 * distance(brief)


@pytest.mark.parametrize(
    ("operator", "swapped", "scale", "count", "program"),
    [
        ("average", 0, 0, 3, "add(11, 12), add(#0, 13), divide(#1, const_3)"),
        ("change ratio", 1, 1, 2, "subtract(12, 11), divide(#0, 11), multiply(#1, const_100)"),
        ("times", 0, 3, 2, "multiply(11, 12), divide(#0, const_1000000)"),
    ],
)
def test_tagops_choices_as_programs(operator, swapped, scale, count, program):
    options = Options()
    options.texts += ["11", "12", "13"]
    numbers = list(range(len(SYMBOL), len(SYMBOL) + count))
    assert (
        unparse(options.decode(write(Choice(OPERATORS.index(operator), swapped, scale), numbers))) == program
    )


def test_perturbed_operands_change_on_the_page_and_in_the_program_alike():
    example = Example("a", "?", Page(("rent was 120.5 in 2080 .",), (("sales", "$ 120", "-80 ( 80 )"),), ()))
    seen = set()
    for seed in range(20):
        changed, [step] = perturb(example, parse("subtract(120, -80)"), np.random.default_rng(seed))
        assert changed.page.table[0][1:] == (f"$ {step.left}", f"{step.right} ( {step.right[1:]} )")
        assert changed.page.pre_text == example.page.pre_text
        seen.add(step[1:])
    assert ("80", "-120") in seen and ("120", "-80") not in seen and len(seen) > 5


@pytest.mark.parametrize(("kind", "extra"), [(LiteralCounterComp, 10), (OperandContrast, 1)])
def test_the_variants_encode_their_own_samples(trained, monkeypatch, kind, extra):
    calls = []
    original = kind.triplet_loss
    monkeypatch.setattr(
        kind, "triplet_loss", lambda self, *given: calls.append(given) or original(self, *given)
    )
    trained(AlignedLstm.__base__, [kind()])
    items, states, triplets = calls[0]
    assert len(items) == len(states) == 16 * (1 + extra)
    for anchor, positive, _, _ in triplets:
        assert items[anchor].target[::3] == items[positive].target[::3]
    assert (
        sum(not np.array_equal(items[a].tokens, items[p].tokens) for a, p, *_ in triplets) > len(triplets) / 2
    )


def test_the_pipeline_imports_no_study_code():
    check = "import sys, ltmm.pipeline.runner, ltmm.answering.analyst; sys.exit('ltmm.study' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
