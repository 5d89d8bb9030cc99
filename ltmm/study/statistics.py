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
from ltmm.program.language import Program

DIVISIONS = (("divide",), ("subtract", "divide"), ("add", "divide"))


def sample_pools(programs: Sequence[Program]) -> dict[str, list[float]]:
    """By steps: the percentage of anchors that lack a positive or a negative, and each pool's mean size."""
    sampler = Sampler(programs)
    sizes = {operators: len(found) for operators, found in sampler.positive_index.items()}
    pools = defaultdict(list)
    for operators in sampler.operators:
        positives, negatives = sizes[operators] - 1, sum(sizes[o] for o in sampler.negative_index[operators])
        pools["3+" if len(operators) > 2 else str(len(operators))].append(
            (100 * (not positives or not negatives), positives, negatives)
        )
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
            chosen += [item] * (
                bool(item.target) and tuple(step.operator for step in label.program) == operators
            )
        total: Counter[str] = Counter()
        for some in chunks(chosen, generator.settings.batch_size):
            batch = generator.collate(some).to(generator.device)
            generator.loss(batch)
            queries = seen["queries"][:, 0, 3 * len(operators) - 3, :-width].unflatten(-1, (-1, width))
            attention = (queries @ seen["input"].mT * width**-0.5).masked_fill(
                ~batch["mask"][:, None], -torch.inf
            )
            weights = attention.softmax(-1).mean(1)[batch["mask"]]
            for token, weight in zip(
                batch["tokens"][..., 0][batch["mask"]].tolist(), weights.tolist(), strict=True
            ):
                total[tokenizer.decode(token).strip()] += weight
        words[" ".join(operators)] = [word for word, _ in total.most_common() if word.isalpha()][:count]
    for hook in hooks:
        hook.remove()
    return words
