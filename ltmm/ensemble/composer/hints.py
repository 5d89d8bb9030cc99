"""One question's likely shapes and operands: the programs that they make, and what they say of any other."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ltmm.data.operands import Key
from ltmm.data.scores import Candidate
from ltmm.data.shapes import fill, operators, orders, slots, standard
from ltmm.ensemble.evidence import Source
from ltmm.program.execute import TableText, execute
from ltmm.program.language import InvalidProgram, unparse

_SHAPES_TRIED, _SETS_TRIED = 12, 12
# Sets are drawn from the likeliest operands: this many, or for long programs three more than they need.
_OPERANDS_TRIED, _SPARE_OPERANDS = 9, 3
# The logit of a number that the best facts do not offer.
_NOT_OFFERED = -9.0
_TINY = 1e-6


class HintFeatures(NamedTuple):
    """Of a candidate. Stored trees take them by position. NaN means `does not apply`."""

    log_shape_probability: float
    log_shape_to_likeliest: float
    log_operators_probability: float
    first_operand_logit: float
    second_operand_logit: float
    third_operand_logit: float
    lowest_operand_logit: float
    summed_operand_logits: float
    highest_unused_logit: float
    lowest_above_highest_unused: float
    expected_unused_operands: float
    operand_kinds: int
    operand_scales: int
    first_scale_above_second: float


class Filling(NamedTuple):
    log_probability: float
    shape: str
    operands: list[str]


@dataclass
class Hints:
    shapes: dict[str, float]
    """Probabilities."""
    texts: dict[Key, str]
    logits: dict[Key, float]
    """That the program uses each operand, in the order of the page."""

    def _sets(self, wanted: tuple[bool, ...]) -> list[tuple[float, tuple[Key, ...]]]:
        """The likeliest sets of operands for these slots, with log-probabilities, given that one is right."""
        suitable = [key for key in self.logits if isinstance(key, str) == wanted[0]]
        tried = _OPERANDS_TRIED if len(wanted) <= 2 else len(wanted) + _SPARE_OPERANDS
        best = set(sorted(suitable, key=lambda key: -self.logits[key])[:tried])
        sets = list(combinations([key for key in suitable if key in best], len(wanted)))
        log_odds = np.array([sum(map(self.logits.__getitem__, keys)) for keys in sets])
        shares = log_odds - np.logaddexp.reduce(log_odds)
        return [(shares[i], sets[i]) for i in np.argsort(-shares, kind="stable")[:_SETS_TRIED]]

    def _fillings(self) -> Iterator[Filling]:
        names = sorted(self.shapes, key=lambda name: -self.shapes[name])[:_SHAPES_TRIED]
        sets = {wanted: self._sets(wanted) for wanted in set(map(slots, names))}
        for name in names:
            of_one_order = math.log(self.shapes[name] / len(orders(name)) + _TINY**2)
            for of_set, keys in sets[slots(name)]:
                for order in orders(name):
                    yield Filling(of_one_order + of_set, name, [self.texts[keys[i]] for i in order])

    def programs(self, table: TableText, count: int) -> list[Candidate]:
        """The likeliest that run. Their probability is 0: the vote has none for them."""
        found: dict[str, Candidate] = {}
        for filling in sorted(self._fillings(), key=lambda filling: -filling.log_probability):
            program = standard(fill(filling.shape, filling.operands))
            try:
                found[unparse(program)] = Candidate(unparse(program), execute(program, table), 0.0)
            except InvalidProgram:
                continue
            if len(found) == count:
                break
        return list(found.values())

    @cached_property
    def _by_operators(self) -> dict[tuple[str, ...], float]:
        summed: dict[tuple[str, ...], float] = defaultdict(float)
        for name, probability in self.shapes.items():
            summed[operators(name)] += probability
        return summed

    def describe(self, name: str, operands: list[Key], sources: list[Source | None]) -> HintFeatures:
        """A candidate by its shape, its operands and their places."""
        log_shape = math.log(self.shapes[name] + _TINY) if name in self.shapes else np.nan
        used = [self.logits.get(key, _NOT_OFFERED) for key in operands]
        unused = [logit for key, logit in self.logits.items() if key not in operands]
        first, second, third, *_ = *used, np.nan, np.nan, np.nan
        lowest, highest_unused = min(used, default=np.nan), max(unused, default=_NOT_OFFERED)
        placed = [source for source in sources if source]
        return HintFeatures(
            log_shape_probability=log_shape,
            log_shape_to_likeliest=log_shape - math.log(max(self.shapes.values(), default=0) + _TINY),
            log_operators_probability=math.log(self._by_operators.get(operators(name), 0) + _TINY),
            first_operand_logit=first,
            second_operand_logit=second,
            third_operand_logit=third,
            lowest_operand_logit=lowest,
            summed_operand_logits=sum(used),
            highest_unused_logit=highest_unused,
            lowest_above_highest_unused=lowest - highest_unused,
            expected_unused_operands=expit(unused).sum(),
            operand_kinds=len({source.kind for source in placed}),
            operand_scales=len({source.scale for source in placed}),
            first_scale_above_second=placed[0].scale - placed[1].scale if len(placed) > 1 else np.nan,
        )
