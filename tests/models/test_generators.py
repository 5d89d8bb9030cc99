from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ltmm import load_config
from ltmm.data.example import Example, Label, Page
from ltmm.data.facts import render
from ltmm.data.finqa import read_dataset
from ltmm.data.scores import Candidate
from ltmm.ensemble.vote import FALLBACK, Vote
from ltmm.generators.context import build_context, choose_facts, needed_facts
from ltmm.generators.options import SYMBOL
from ltmm.models.batching import Item, training_batches
from ltmm.program.execute import execute, usable_rows
from ltmm.program.language import from_tokens, parse, prune, to_tokens, unparse
from ltmm.registry import MEMBERS
from ltmm.training.data import TrainingBatches

PAGE = Page(
    ("rent was 7.5 in 2019 , and 100 .", "the board met ."),
    (("", "2019", "2018"), ("sales", "7.50", "-4 ( 4 )"), ("margin", "5% ( 5 % )", "n/a")),
    (),
)
EXAMPLE = Example("a", "what was the rent ?", PAGE)
SCORES = {"text_0": 2.0, "text_1": -9.0, "table_0": -8.0, "table_1": -1.0, "table_2": -3.0}


def untrained(kind, **changes):
    torch.manual_seed(0)
    return MEMBERS.resolve(kind)(load_config("demo").generators[kind].model_copy(update=changes)).eval()


@pytest.fixture(scope="module", params=["lstm", "numbers_only", "transformer"])
def generator(request):
    return untrained(request.param)


def context(generator, example=EXAMPLE, scores=SCORES):
    return generator.prediction_items(generator.tokenize([example]), [scores])[0]


cells = st.sampled_from(
    ["", "0", "12", "-3 ( 3 )", "5%", "n/a", "a, b", "x ( y )", "#0", "none", "EOF", "add", "[SEP]"]
)
tables = st.lists(st.lists(cells | st.text(max_size=5), max_size=4).map(tuple), max_size=4).map(tuple)
sentences = st.lists(cells | st.text(max_size=20), max_size=2).map(tuple)


@settings(max_examples=25)
@given(st.builds(Page, sentences, tables, sentences), st.integers(0, 2**16))
def test_every_decoded_program_parses_and_runs(generator, page, seed):
    torch.manual_seed(seed)
    torch.nn.init.normal_(generator.pointer.symbols)
    torch.nn.init.normal_(generator.pointer.kinds, std=2)
    item = context(generator, Example("a", "why ?", page), {fact.key: 0.0 for fact in render(page).items})
    with torch.no_grad():
        [finished] = generator.infer(generator.collate([item]))
    assert finished
    for options, _ in finished:
        program = item.options.decode(options)
        assert from_tokens(to_tokens(program)) == parse(unparse(program)) == prune(program) == program
        assert all(step.operands or step.left in usable_rows(page.table) for step in program)
    for candidate in generator.combine(
        generator.tokenize([Example("a", "why ?", page)])[0], [(item, finished)]
    ):
        assert execute(parse(candidate.program), page.table) == candidate.answer


def test_beam_scores_equal_teacher_forcing(generator, task):
    """So the caches, the step memory and the relations look only backwards, and padding changes nothing."""
    _, _, valid, scores = task
    items = [context(generator), *generator.prediction_items(generator.tokenize(valid.examples[:3]), scores)]
    with torch.no_grad():
        found = generator.infer(generator.collate(items))
        assert max(len(options) for finished in found for options, _ in finished) > 3
        for item, finished in zip(items, found, strict=True):
            for options, score in finished[::3]:
                item.target = [*options, SYMBOL["EOF"]]
                encoded = generator.encode(generator.collate([item]))
                history = torch.tensor([[[SYMBOL["EOF"], *options]]])
                steps = generator(encoded, history, history.size(-1), {})[0][0, 0]
                assert steps[range(len(steps)), item.target].sum().item() == pytest.approx(score, abs=1e-3)


def test_options_are_values_in_the_pages_spelling(generator):
    options = context(generator).options
    assert options.texts[len(SYMBOL) :] == ["7.5", "2019", "2018", "-4", "sales", "5%"]
    assert Counter(options.texts[mention.option] for mention in options.mentions)["7.5"] == 2
    target = options.encode(parse("subtract(7.50, 4), multiply(100, #0)"))
    assert unparse(options.decode(target[:-1])) == "subtract(7.5, 4), multiply(#0, const_100)"
    assert options.encode(parse("add(7.5, 99)")) is None
    assert options.encode(parse("table_sum(margin, none)")) is None


def test_numbers_only_reads_nothing_else():
    generator = untrained("numbers_only")
    item = context(generator)
    positions = torch.arange(len(item.tokens), dtype=torch.float32)[None, :, None]
    states, bias = generator.remember(positions, generator.collate([item]))
    read = generator.encoder.vocabulary.tokenizer.convert_ids_to_tokens(
        item.tokens[states[bias.mT == 0].long(), 0]
    )
    assert read[0] == "[CLS]"
    assert set(read[1:]) == {"500", "%", "2010", "2009"}


def test_the_step_memory_changes_only_what_follows_a_step():
    generator = untrained("lstm")
    item = context(generator)
    history = torch.tensor([[[SYMBOL["EOF"], *item.options.encode(parse("add(7.5, 4), add(#0, 4)"))[:-1]]]])
    encoded = generator.encode(generator.collate([item]))
    before = generator(encoded, history, 7, {})[0]
    torch.nn.init.normal_(generator.result.weight)
    after = generator(encoded, history, 7, {})[0]
    assert [torch.equal(before[0, 0, i], after[0, 0, i]) for i in range(6)] == [True] * 4 + [False] * 2


def test_context_choice(generator):
    [question] = generator.tokenize([EXAMPLE])

    def chosen(needed=(), **changes):
        return choose_facts(question.match, SCORES, generator.settings.model_copy(update=changes), needed)

    assert chosen(top_k=2) == ["text_0", "table_1", "table_0"]
    assert chosen(top_k=3, positive_only=True) == ["text_0"]
    assert chosen(top_k=1, density=1e-3) == ["text_0", "table_1", "table_0", "table_2"]
    assert chosen(["text_1"], top_k=2) == ["text_1", "text_0"]
    assert needed_facts(
        question, Label(parse("add(7.5, 5%)"), 0.0, frozenset({"text_0", "text_-1"})), SCORES
    ) == ["text_0", "table_2"]


def test_what_does_not_fit_is_counted(generator):
    [question] = generator.tokenize([Example("a", "why " * 200, Page(("5.5 " * 300, "6.5"), (), ()))])
    counts, scores = Counter(), {"text_0": 1.0, "text_1": 0.0}
    item = build_context(0, question, list(scores), scores, 128, counts)
    assert len(item.tokens) == 128
    assert counts == {"facts_cut": 1, "facts_left_out": 1, "questions_cut": 1}
    assert max(mention.token for mention in item.options.mentions) == 126


def test_each_epoch_draws_other_distractors(task):
    data, scores, _, _ = task
    generator = untrained("lstm")
    generator.set_training_data(data, scores, 0)
    first, again, second = (
        {
            item.question: [fact.key for fact in item.facts]
            for batch in generator.epoch_batches(epoch)
            for item in batch
        }
        for epoch in (0, 0, 1)
    )
    assert first == again != second
    assert all(data.labels[question].facts <= set(keys) for question, keys in second.items())


def test_real_gold_programs_can_be_written(finqa):
    data = read_dataset(finqa / "dev.json.gz")
    generator = untrained("lstm", max_tokens=512)
    questions = generator.tokenize(data.examples)
    generator.set_training_data(data, [dict.fromkeys(question.positions, 0.0) for question in questions], 0)
    right = [
        execute(item.options.decode(item.target[:-1]), data.examples[item.question].page.table)
        == data.labels[item.question].answer
        for item in generator.training_items(np.random.default_rng(0))
    ]
    assert all(right)
    assert len(right) + generator.counts["inexpressible_programs"] == 883
    assert len(right) > 850


def test_buckets_hold_every_item_once_with_little_padding():
    random = np.random.default_rng(0)
    items = [Item(i, np.zeros(length)) for i, length in enumerate(random.integers(20, 200, 1003))]
    batches = training_batches(items, 16, random, bucket=True)
    assert sorted(item.question for batch in batches for item in batch) == list(range(1003))
    padded = sum(len(batch) * max(len(item.tokens) for item in batch) for batch in batches)
    assert padded < 1.05 * sum(len(item.tokens) for item in items)


def test_every_process_and_epoch_gets_as_many_batches():
    def batches(rank, epoch):
        trainer = SimpleNamespace(world_size=2, global_rank=rank, current_epoch=epoch, overfit_batches=0)
        epochs = ["abcde", "abcd", "abcdefg"]
        return "".join(
            TrainingBatches(SimpleNamespace(trainer=trainer, epoch_batches=epochs.__getitem__, collate=str))
        )

    assert [batches(rank, epoch) for epoch in range(3) for rank in (0, 1)] == [
        "ace",
        "bda",
        "aca",
        "bdb",
        "ace",
        "bdf",
    ]


def test_votes():
    lists = {
        "a": [[Candidate("add(1, 2)", 3.0, 0.6), Candidate("add(2, 2)", 4.0, 0.4)]],
        "b": [[Candidate("multiply(2, 2)", 4.0, 0.9)]],
        "c": [[Candidate("add(2, 1)", 3.0, 0.1)]],
    }
    equal = dict.fromkeys("abc", 0.5)
    assert Vote("value", equal).predict(lists)[0][0] == ("multiply(2, 2)", 4.0, pytest.approx(1.3 / 3))
    assert Vote("program", equal).predict(lists)[0][0] == ("add(1, 2)", 3.0, pytest.approx(2 / 3))
    assert Vote("program", {"a": 0.2, "b": 0.7, "c": 0.2}).predict(lists)[0][0].answer == 4.0
    assert Vote("value", {"a": 1.0}).predict({"a": [[]]}) == [[FALLBACK]]
