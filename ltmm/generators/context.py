"""Choosing the facts that a generator reads, and joining them into one input."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ltmm.config import GeneratorSettings
from ltmm.data.example import Label
from ltmm.data.facts import Fact
from ltmm.data.match import Match
from ltmm.data.operands import fact_keys, operand_key, program_keys
from ltmm.data.scores import FactScores, top_facts
from ltmm.generators.options import Options
from ltmm.models.batching import Item
from ltmm.models.features import RETRIEVER_SCORE, score_category
from ltmm.models.tokens import FIRST_FEATURE, Tokenized

# The position that a number of the question has in place of its fact's.
_IN_QUESTION = -1


@dataclass
class Context(Item):
    options: Options
    facts: list[Fact]
    target: list[int] = field(default_factory=list)


def needed_facts(question: Tokenized, label: Label, scores: FactScores) -> list[str]:
    """The gold facts, and the best-ranked holder of any operand that they lack."""
    facts = {fact.key: fact for fact in question.match.facts}
    needed = [key for key in facts if key in label.facts]
    offered = {operand_key(word.text) for word in question.match.words if word.number}
    missing = program_keys(label.program) - offered.union(*(fact_keys(facts[key]) for key in needed))
    for key in top_facts(scores, None):
        if not missing:
            break
        if found := missing & fact_keys(facts[key]):
            needed.append(key)
            missing -= found
    return needed


def choose_facts(
    match: Match, scores: FactScores, settings: GeneratorSettings, needed: Sequence[str] = ()
) -> list[str]:
    """The facts to read, most important first. In training, the `needed` ones take the first places."""
    facts = match.facts
    best = [key for key in top_facts(scores, settings.top_k, settings.positive_only) if key not in needed]
    chosen = [*needed, *best[: max(settings.top_k - len(needed), 0)]]
    if settings.density:
        # A row costs a quarter of what a sentence does, so it is worth reading at a lower probability.
        for key in top_facts(scores, None):
            probability = 0.5 + 0.5 * math.tanh(
                scores[key] / 2
            )  # The sigmoid, in a form that cannot overflow.
            if probability < settings.density:
                break
            if probability >= settings.density * len(facts[match.positions[key]].words):
                chosen.append(key)
    header = match.page.header
    if header is not None and settings.row_style == "compact":
        # Compact rows leave the units and the full column names to the header row.
        rows = [i for i, key in enumerate(chosen) if facts[match.positions[key]].row is not None]
        if rows:
            chosen.insert(max(rows[0] + 1, len(needed)), facts[header].key)
    return list(dict.fromkeys(chosen))


def build_context(
    index: int,
    question: Tokenized,
    chosen: list[str],
    scores: FactScores,
    max_tokens: int,
    counts: Counter[str],
) -> Context:
    """The question, then as many of the chosen facts as fit, in page order."""
    separator = question.opening[-1:]
    room = max_tokens - len(question.opening) - len(separator)
    lengths: dict[int, int] = {}
    for key in chosen:
        length = len(question.fact(question.positions[key]).tokens)
        if length <= room or not lengths:
            counts["facts_cut"] += length > room
            lengths[question.positions[key]] = min(length, room)
            room = max(room - length, 0)
        else:
            counts["facts_left_out"] += 1
    counts["questions_cut"] += question.question_is_cut

    options = Options()
    asked = question.question  # It follows the start token.
    options.add_words(
        question.match.words, asked.starts, offset=1, length=len(asked.tokens), fact=_IN_QUESTION
    )
    parts, offset, facts = [question.opening], len(question.opening), []
    for position, length in sorted(lengths.items()):
        fact, piece = question.match.facts[position], question.fact(position)
        options.add_words(fact.words, piece.starts, offset, length, position)
        if fact.name is not None:
            options.add_row(fact.name, offset, position)
        tokens = piece.tokens[:length].copy()
        tokens[:, FIRST_FEATURE + RETRIEVER_SCORE] = score_category(scores[fact.key])
        parts.append(tokens)
        facts.append(fact)
        offset += length
    return Context(index, np.concatenate([*parts, separator]), options, facts)
