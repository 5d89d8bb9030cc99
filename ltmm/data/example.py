"""A question about a page. Labels are held apart, so that prediction code is never handed one."""

from dataclasses import dataclass
from typing import NamedTuple

from ltmm.program.language import Program, Result


class Page(NamedTuple):
    pre_text: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]
    post_text: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    id: str
    question: str
    page: Page


@dataclass(frozen=True)
class Label:
    program: Program
    answer: Result
    facts: frozenset[str]
    """The keys of `gold_inds`. Its texts are never read: they differ in form from the other facts."""


@dataclass(frozen=True)
class Dataset:
    """Examples with their labels, in the same order."""

    examples: list[Example]
    labels: list[Label]

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(self.examples + other.examples, self.labels + other.labels)

    def select(self, ids: list[str]) -> "Dataset":
        position = {example.id: index for index, example in enumerate(self.examples)}
        return Dataset([self.examples[position[i]] for i in ids], [self.labels[position[i]] for i in ids])


def page_groups(examples: list[Example]) -> list[int]:
    """A number per example, shared by the questions about one page."""
    groups: dict[Page, int] = {}
    return [groups.setdefault(example.page, len(groups)) for example in examples]
