"""The CounterComp paper's two descriptive tables: its sample pools, and what the decoder attends to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch

from ltmm.countercomp.sampler import Sampler
from ltmm.data.example import Dataset
from ltmm.data.scores import FactScores
from ltmm.generators.lstm import LstmGenerator
from ltmm.models.batching import chunks
from ltmm.models.tokens import TOKEN_ID
from ltmm.program.grammar import STEP_LENGTH
from ltmm.program.language import Program

DIVISIONS = (("divide",), ("subtract", "divide"), ("add", "divide"))


def sample_pools(programs: Sequence[Program]) -> dict[str, list[float]]:
    """By steps: the percentage of anchors that lack a positive or a negative, and each pool's mean size."""
    sampler = Sampler(programs)
    sizes = {operators: len(found) for operators, found in sampler.positive_index.items()}
    pools = defaultdict(list)
    for operators in sampler.operators:
        positives = sizes[operators] - 1  # An anchor is not its own positive.
        negatives = sum(sizes[other] for other in sampler.negative_index[operators])
        percent_lacking = 0 if positives and negatives else 100
        steps = "3+" if len(operators) > 2 else str(len(operators))
        pools[steps].append((percent_lacking, positives, negatives))
    return {steps: [fmean(column) for column in zip(*pools[steps], strict=True)] for steps in sorted(pools)}


@torch.no_grad()
def most_attended(
    generator: LstmGenerator, data: Dataset, scores: list[FactScores], count: int = 3
) -> dict[str, list[str]]:
    """The words that get most attention, in sum, while the last `divide` of a gold program is chosen."""
    generator.eval()
    items = generator.prediction_items(generator.tokenize(data.examples), scores)
    tokenizer, width = generator.encoder.vocabulary.tokenizer, generator.settings.width
    seen: dict[str, Any] = {}
    hooks = [
        module.register_forward_hook(lambda _, __, output, name=name: seen.update({name: output}))
        for name, module in (("queries", generator.queries), ("input", generator.norm))
    ]
    words = {}
    for operators in DIVISIONS:
        chosen = []
        for item, label in zip(items, data.labels, strict=True):
            item.target = item.options.encode(label.program) or []
            if item.target and tuple(step.operator for step in label.program) == operators:
                chosen.append(item)
        last_operator = STEP_LENGTH * (len(operators) - 1)
        total: Counter[str] = Counter()
        for some in chunks(chosen, generator.settings.batch_size):
            batch = generator.collate(some).to(generator.device)
            generator.loss(batch)
            # The one beam's queries of the input. The last `width` values query the decoder's own history.
            queries = seen["queries"][:, 0, last_operator, :-width].unflatten(-1, (-1, width))
            mask = batch["mask"]
            attention = (queries @ seen["input"].mT * width**-0.5).masked_fill(~mask[:, None], -torch.inf)
            weights = attention.softmax(-1).mean(1)[mask]
            tokens = batch["tokens"][..., TOKEN_ID][mask]
            for token, weight in zip(tokens.tolist(), weights.tolist(), strict=True):
                total[tokenizer.decode(token).strip()] += weight
        words[" ".join(operators)] = [word for word, _ in total.most_common() if word.isalpha()][:count]
    for hook in hooks:
        hook.remove()
    return words
