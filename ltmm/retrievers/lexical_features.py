"""What the lexical retriever knows of a fact: its words in common with the question, and its place."""

import numpy as np
from rapidfuzz import fuzz, process

from ltmm.data.example import Example
from ltmm.data.facts import Fact
from ltmm.data.match import Match
from ltmm.data.words import Role, split_words, stems, years


def _cues(text: str) -> list[str]:
    return stems(split_words(text, Role.QUESTION))


_QUESTION_CUES = _cues(
    "percent portion total change average ratio growth increase decrease difference net rate return "
    "million billion per share year between during after due sum compared cumulative margin balance"
)
_FACT_CUES = _cues("total net balance thereafter less other beginning end december january respectively")


def _fact_features(match: Match, fact: Fact, shared: frozenset[str]) -> list[float]:
    numbers = [word.number for word in fact.words if word.number]
    amounts = [number for number in numbers if not number.is_year]
    named_years = {int(number.value) for number in numbers if number.is_year}
    own_years = [year for year in named_years if str(year) in fact.stems]
    asked = match.years
    near = [
        len(shared.intersection(stems(fact.words[max(i - 8, 0) : i + 5])))
        for i, word in enumerate(fact.words)
        if shared and word.number and not word.number.is_year
    ]
    places = [i / len(match.sequence) for i, stem in enumerate(match.sequence) if stem in shared]
    return [
        match.weigh(shared),
        len(shared) / max(len(fact.stems), 1),
        len(fact.bigrams & match.bigrams),
        match.weigh(frozenset(stem for stem in shared if stem.isalpha())),
        max(near, default=0),
        len(amounts),
        sum(number.currency for number in amounts),
        sum(number.percent for number in amounts),
        sum(number.is_total for number in amounts),
        sum(number.year in asked for number in amounts),
        len(named_years.intersection(asked)),
        len(named_years.difference(asked)),
        max(own_years) - asked[-1] if own_years and asked else np.nan,
        min(own_years) - asked[0] if own_years and asked else np.nan,
        max(own_years) - match.page.latest_year if own_years else np.nan,
        len(fact.words),
        len(fact.stems - shared),
        min(places, default=np.nan),
        max(places, default=np.nan),
        np.nan if fact.row is None else fact.row,
        np.nan if fact.row is None else match.page.rows - fact.row,
        *(cue in fact.stems for cue in _FACT_CUES),
    ]


def features(example: Example) -> np.ndarray:
    """One row per fact: the fact itself, how it compares with the page's others, and the question."""
    match = Match(example)
    facts, count = match.facts, len(match.facts)
    if not facts:
        return np.zeros((0, 0), np.float32)
    own = np.array([_fact_features(match, *pair) for pair in zip(facts, match.shared, strict=True)])
    is_row = np.array([fact.row is not None for fact in facts])
    has_amount = own[:, 5] > 0
    # Character overlap catches misspelt questions, and words that the PDF conversion ran together.
    subjects = [" ".join(fact.subject[:40]) for fact in facts]
    fuzzy = process.cdist([" ".join(match.sequence)], subjects, scorer=fuzz.partial_ratio)[0]
    overlap = np.array(match.overlap)
    best = int(np.argmax(overlap * has_amount))
    in_headers = frozenset().union(*match.page.columns) & match.stems
    columns = [
        overlap,
        fuzzy,
        is_row,
        np.arange(count) / count,
        np.arange(count) - best,
        np.arange(count) - (np.argmax(is_row) if is_row.any() else np.nan),
        np.r_[0, overlap[:-1]],
        np.r_[overlap[1:], 0],
        np.array([match.weigh(shared - match.shared[best]) for shared in match.shared]),
    ]
    with_headers = np.array([match.weigh(shared | in_headers) for shared in match.shared])
    coverage = np.where(is_row, with_headers, own[:, 0]) / max(match.weigh(match.stems), 1e-6)
    for values in overlap, coverage, fuzzy, own[:, 1], own[:, 2], own[:, 3], own[:, 4], own[:, 9]:
        in_rows, in_text = (np.sort(values[has_amount & (is_row == kind)]) for kind in (True, False))
        top_row, top_text = in_rows.max(initial=0), in_text.max(initial=0)
        better = [len(side) - np.searchsorted(side, values, "right") for side in (in_rows, in_text)]
        columns += [values - top_row, values - top_text, np.where(is_row, *better)]
    caption = stems(split_words(" ".join(example.page.pre_text[-1:]), Role.SENTENCE))
    header_years = years(facts[match.page.header].words) if match.page.header is not None else []
    question = [
        len(match.sequence),
        len(match.years),
        len(set(header_years) & set(match.years)),
        len(header_years),
        match.years[-1] - match.years[0] if match.years else np.nan,
        match.weigh(in_headers),
        match.weigh(match.stems.intersection(caption)),
        max(map(len, match.column_shared)),
        match.page.rows,
        len(match.page.columns),
        has_amount.sum(),
        *(cue in match.stems for cue in _QUESTION_CUES),
    ]
    return np.column_stack([own, coverage, *columns, np.tile(question, (count, 1))]).astype(np.float32)
