from pathlib import Path

import pytest
import pytorch_lightning as pl
import torch
import transformers

from ltmm import LtmmError, load_config
from ltmm.config import HardwareSettings, RetrieverSettings
from ltmm.hardware import Hardware
from ltmm.models.encoder import Encoder
from ltmm.models.layers import Dropout, attend, padding_bias
from ltmm.registry import MEMBERS

RETRIEVERS, GENERATORS = ["baseline", "prompt", "contextual"], ["lstm", "numbers_only", "transformer"]


@pytest.mark.parametrize("kind", RETRIEVERS + GENERATORS)
def test_learns_the_synthetic_task_and_reloads(kind, train, task, hardware):
    _, _, valid, scores = task
    # Without a shortlist a retriever must rank the whole page by itself.
    member, folder, details = train(kind, **({"shortlist": None} if kind in RETRIEVERS else {"beam": 2}))
    history = details[f"valid_{member.metric}"]
    assert max(history) >= 0.9

    reloaded = type(member).load(member.settings, folder)
    figures = reloaded.measure(reloaded.predict(valid.examples, scores, hardware), valid, scores)
    assert figures[member.metric] == pytest.approx(max(history), abs=1e-6)
    member.save(folder)
    reloaded = type(member).load(member.settings, folder)
    assert reloaded.predict(valid.examples, scores, hardware) == member.predict(
        valid.examples, scores, hardware
    )


def test_the_best_epoch_is_kept(train, monkeypatch):
    figures, weights = iter([0.1, 0.9, 0.5]), []

    def measure(member, *arguments):
        weights.append(member.project.weight.clone())
        return {member.metric: next(figures)}

    monkeypatch.setattr(MEMBERS.resolve("lstm"), "measure", measure)
    member, folder, _ = train("lstm", 16, epochs=3)
    kept = type(member).load(member.settings, folder).project.weight
    assert [torch.equal(kept, weight) for weight in weights] == [False, True, False]


class Watch(pl.Callback):
    def __init__(self):
        self.steps = []

    def on_before_optimizer_step(self, trainer, member, optimizer):
        learning = any(weight.grad is not None for weight in member.encoder.model.base_model.parameters())
        self.steps.append(
            (trainer.current_epoch, learning, member.encoder.model.training, optimizer.param_groups[0]["lr"])
        )


@pytest.mark.parametrize("kind", ["prompt", "lstm"])
def test_frozen_epochs_dropout_and_schedule(train, kind):
    watch = Watch()
    _, folder, _ = train(kind, 64, [watch], epochs=3, frozen_epochs=1, warmup=0.25)
    assert {step[:3] for step in watch.steps} == {(0, False, True), (1, True, True), (2, True, True)}
    rates = [step[3] for step in watch.steps]
    peak = rates.index(max(rates))
    assert peak > 0
    assert rates == sorted(rates[:peak]) + sorted(rates[peak:], reverse=True)
    assert "valid_" in (folder / "logs" / "version_0" / "metrics.csv").read_text()


def test_the_prompts_head_learns_while_its_encoder_is_frozen(train):
    member, _, _ = train("prompt", 32, epochs=1, frozen_epochs=1)
    torch.manual_seed(0)
    before = type(member)(member.settings).encoder.model.state_dict()
    after = member.encoder.model.state_dict()
    changed = {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])}
    assert changed == {"cls"}


def test_gradients_are_clipped(train):
    norms = []

    class Norms(pl.Callback):
        def on_train_batch_end(self, trainer, member, *arguments):
            norms.append(
                torch.nn.utils.get_total_norm([p.grad for p in member.parameters() if p.grad is not None])
            )

    train("lstm", 32, [Norms()], epochs=1, clip=0.01)
    assert norms == pytest.approx([0.01, 0.01], rel=1e-3)


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
def test_stays_finite_in_fp16(train, task, hardware, kind):
    member, _, _ = train(kind, 32, epochs=1)
    batch = member.collate(member.epoch_batches(0)[0])
    with Hardware(HardwareSettings(accelerator="cpu", precision="16-mixed")).autocast():
        loss, _ = member.loss(batch)
    loss.backward()
    assert loss.item() == pytest.approx(member.loss(batch)[0].item(), rel=0.02)
    assert all(
        parameter.grad.isfinite().all() for parameter in member.parameters() if parameter.grad is not None
    )


@pytest.fixture
def pretrained(tmp_path):
    """A folder like a hub model's, with or without a masked-language-model head."""

    def save(auto, architecture):
        tokenizer = Encoder(load_config("demo").retrievers["baseline"]).vocabulary.tokenizer
        sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "pad_token_id": 0}
        model = auto.from_config(
            transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **sizes)
        )
        model.save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return model.eval(), str(tmp_path)

    return save


@pytest.mark.parametrize(
    "architecture", ["bert", "roberta", "distilbert", "electra", "modernbert", "deberta-v2"]
)
def test_the_prompt_score_is_the_pretrained_heads_yes_minus_no(pretrained, task, architecture):
    model, folder = pretrained(transformers.AutoModelForMaskedLM, architecture)
    member = MEMBERS.resolve("prompt")(RetrieverSettings(kind="prompt", encoder=folder)).eval()
    _, _, valid, scores = task
    batch = member.collate(member.prediction_items(member.tokenize(valid.examples[:2]), scores[:2]))
    tokenizer, ids = member.encoder.vocabulary.tokenizer, batch["tokens"][..., 0].long()
    assert (
        "is the relevant data of the problem in the previous article? the answer was [MASK]"
        in tokenizer.decode(ids[0])
    )
    types = {}
    if getattr(model.config, "type_vocab_size", 0) > 1:
        types["token_type_ids"] = torch.zeros_like(ids)
    logits = model(ids, attention_mask=batch["mask"].long(), **types).logits[ids == tokenizer.mask_token_id]
    yes, no = tokenizer.convert_tokens_to_ids(["yes", "no"])
    torch.testing.assert_close(member(batch).flatten(), logits[:, yes] - logits[:, no], atol=1e-5, rtol=1e-4)
    member.save(Path(folder) / "saved")
    assert torch.equal(
        type(member).load(member.settings, Path(folder) / "saved").eval()(batch), member(batch)
    )


def test_the_prompt_needs_a_pretrained_head(pretrained):
    _, folder = pretrained(transformers.AutoModel, "bert")
    with pytest.raises(LtmmError, match="no pretrained masked-language-model head"):
        MEMBERS.resolve("prompt")(RetrieverSettings(kind="prompt", encoder=folder))


def test_an_encoder_folder_without_its_tokenizer_is_refused(pretrained):
    _, folder = pretrained(transformers.AutoModel, "bert")
    for path in Path(folder).glob("tokenizer*"):
        path.unlink()
    with pytest.raises(LtmmError, match="tokenizer files are missing"):
        Encoder(RetrieverSettings(kind="baseline", encoder=folder))


def test_diverged_training_is_not_saved(train):
    with pytest.raises(LtmmError, match="diverged"):
        train("baseline", 32, epochs=1, encoder_lr=1e30)


def test_an_unavailable_encoder_is_named(tmp_path):
    with pytest.raises(LtmmError, match=r"encoder .*absent: cannot be loaded"):
        Encoder(RetrieverSettings(kind="baseline", encoder=str(tmp_path / "absent")))


def test_attention_equals_torchs():
    query, key, value = torch.randn(3, 2, 4, 5, 8).unbind()
    mask = torch.tensor([[True] * 5, [True] * 3 + [False] * 2])[:, None, None]
    expected = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask, scale=0.3)
    torch.testing.assert_close(attend(query, key, value, padding_bias(mask), 0.3), expected)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.1)(torch.ones(301, 333))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)


def test_the_last_epoch_can_be_kept_instead(train, monkeypatch):
    figures = iter([0.9, 0.1])
    monkeypatch.setattr(
        MEMBERS.resolve("lstm"), "measure", lambda member, *arguments: {member.metric: next(figures)}
    )
    member, folder, _ = train("lstm", 16, epochs=2, keep="last")
    assert torch.equal(type(member).load(member.settings, folder).project.weight, member.project.weight)


def test_a_small_card_gets_smaller_batches_and_as_many_inputs_per_update(train, hardware, monkeypatch):
    sizes, watch = [], Watch()
    count = pl.callbacks.LambdaCallback(on_train_batch_start=lambda *found: sizes.append(len(found[2].items)))
    monkeypatch.setattr(hardware, "memory", lambda: 12e6)
    train("lstm", 64, [count, watch], epochs=1)
    assert set(sizes) == {4}
    assert len(watch.steps) == 64 / 16


def test_input_dropout_hides_words_in_training_only(train, task):
    seen = []
    look = pl.callbacks.LambdaCallback(on_train_batch_end=lambda *found: seen.append(found[3]))
    member, _, _ = train("lstm", 64, [look], epochs=1, input_dropout=0.25)
    ids = torch.cat([batch["tokens"][..., 0][batch["mask"]] for batch in seen])
    hidden = member.encoder.vocabulary.tokenizer.mask_token_id
    assert (ids == hidden).float().mean().item() == pytest.approx(0.25, abs=0.05)
    assert not any((item.tokens[:, 0] == hidden).any() for batch in seen for item in batch.items)


@pytest.mark.parametrize("kind", ["baseline", "lstm"])
def test_a_short_epoch_draws_its_questions_afresh(train, kind):
    member, _, _ = train(kind, 32, epochs=1, epoch_questions=10)
    first, again, second = (
        {item.question for batch in member.epoch_batches(epoch) for item in batch} for epoch in (0, 0, 1)
    )
    assert len(first) == len(second) == 10
    assert first == again != second


@pytest.mark.parametrize("limits", [{"max_epochs": 4}, {"max_steps": 8}, {"max_epochs": 9, "max_steps": 8}])
def test_the_schedule_spans_a_users_own_trainer(questions_of, limits):
    rates = rates_under(questions_of, **limits)
    assert len(rates) == 8
    assert rates == sorted(rates, reverse=True)
    assert 0 < rates[-1] < rates[0] / 10


def test_a_trainer_without_an_end_keeps_the_peak_rate(questions_of):
    stop = pl.callbacks.LambdaCallback(
        on_train_epoch_end=lambda trainer, _: setattr(trainer, "should_stop", trainer.current_epoch == 2)
    )
    assert rates_under(questions_of, stop, max_epochs=-1) == [pytest.approx(3e-3)] * 6


def rates_under(questions_of, *callbacks, **limits):
    member, watch = (
        MEMBERS.resolve("lstm")(load_config("demo", ["generator.epochs=1"]).generators["lstm"]),
        Watch(),
    )
    options = {"accelerator": "cpu", "logger": False, "enable_checkpointing": False, "limit_val_batches": 0}
    pl.Trainer(callbacks=[watch, *callbacks], **options, **limits).fit(member, questions_of(32))
    return [step[3] for step in watch.steps]
