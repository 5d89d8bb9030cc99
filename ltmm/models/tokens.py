"""Words to token ids. Each distinct word is tokenised once, and inputs are joined from cached pieces."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ltmm.config import ModelSettings
from ltmm.data.example import Example
from ltmm.data.match import Match
from ltmm.data.words import Role, Word
from ltmm.models.categories import WordFeatures
from ltmm.models.features import Features

# With `abstract_numbers`, the question's latest year always reads as this one, and any amount as this text.
_ANCHOR_YEAR, _AMOUNT = 2010, "500"
# The shifted years stay among those that an encoder has often seen.
_EARLIEST_YEAR, _LATEST_YEAR = 1990, 2020
_LAST_DAY_OF_A_MONTH = 31
# The columns of a token's row.
TOKEN_ID, FIRST_FEATURE = 0, 1


class Piece(NamedTuple):
    """A run of tokens. A row holds the token id, then the features."""

    tokens: np.ndarray
    starts: tuple[int, ...] = ()
    """Where each word begins."""


class Vocabulary:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.ids = lru_cache(maxsize=2**17)(self._ids)
        self.start = self.constant([tokenizer.cls_token_id])
        self.separator = self.constant([tokenizer.sep_token_id])

    def _ids(self, text: str) -> list[int]:
        # Splitting special tokens keeps a `<mask>` in a report from acting as one.
        ids = self.tokenizer.encode(f" {text}", add_special_tokens=False, split_special_tokens=True)
        return ids or [self.tokenizer.unk_token_id]

    @staticmethod
    def constant(ids: list[int]) -> np.ndarray:
        """Tokens without features."""
        tokens = np.zeros((len(ids), FIRST_FEATURE + len(WordFeatures._fields)), np.int32)
        tokens[:, TOKEN_ID] = ids
        return tokens


class Tokenized:
    """One question's pieces, each made when it is first needed."""

    def __init__(self, example: Example, vocabulary: Vocabulary, settings: ModelSettings) -> None:
        self.match = Match(example, settings.row_style)
        self.positions = self.match.positions
        self._vocabulary, self._settings = vocabulary, settings
        self._features = Features(self.match)
        self._pieces: dict[int, Piece] = {}
        latest_year = max(self.match.years, default=self.match.page.latest_year or _ANCHOR_YEAR)
        self._shift = _ANCHOR_YEAR - latest_year

    @cached_property
    def question(self) -> Piece:
        """Cut to a third of the input, so that there is always room for facts."""
        piece = self._piece(self.match.words, self._features.of_question())
        return piece._replace(tokens=piece.tokens[: self._settings.max_tokens // 3])

    @cached_property
    def opening(self) -> np.ndarray:
        """The question between the start token and a separator."""
        return np.concatenate([self._vocabulary.start, self.question.tokens, self._vocabulary.separator])

    @property
    def question_is_cut(self) -> bool:
        return self.question.starts[-1] >= len(self.question.tokens)

    def fact(self, position: int) -> Piece:
        if position not in self._pieces:
            self._pieces[position] = self._piece(
                self.match.facts[position].words, self._features.of_fact(position)
            )
        return self._pieces[position]

    def _text(self, word: Word) -> str:
        number = word.number
        if not (number and self._settings.abstract_numbers):
            return f"$ {word.text}" if number and number.currency else word.text
        if number.is_year:
            return str(min(max(int(number.value) + self._shift, _EARLIEST_YEAR), _LATEST_YEAR))
        # Small counts and days keep their meaning: `5 years`, `december 31`.
        is_small = word.text.isdigit() and number.value <= _LAST_DAY_OF_A_MONTH
        if is_small and not number.currency and word.role != Role.CELL:
            return word.text
        return "%" if number.percent else _AMOUNT

    def _piece(self, words: Sequence[Word], features: list[WordFeatures]) -> Piece:
        rows: list[tuple[int, ...]] = []
        starts = []
        for word, values in zip(words, features, strict=True):
            starts.append(len(rows))
            rows += [(token, *values) for token in self._vocabulary.ids(self._text(word))]
        return Piece(np.array(rows, np.int32), tuple(starts))


def pad(arrays: Sequence[np.ndarray], length: int | None = None, value: float = 0) -> tuple[Tensor, Tensor]:
    """Stack arrays of different lengths, with a mask that is true where there is data."""
    lengths = np.array([len(array) for array in arrays])
    length = max(length or 1, int(lengths.max()))
    padded = np.full((len(arrays), length, *arrays[0].shape[1:]), value, arrays[0].dtype)
    mask = np.arange(length) < lengths[:, None]
    padded[mask] = np.concatenate(arrays)
    return torch.from_numpy(padded), torch.from_numpy(mask)
