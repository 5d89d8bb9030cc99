"""A question as tokens, with `@p0` for a period, `@c0` for a company, and a term's words joined by `_`.

The patterns that read a question work on this form, so that no word inside a name is taken for an operation.
For the same reason, a one-word name from a user's glossary ends in `_`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ltmm.answering.companies import Company
from ltmm.answering.language.glossary import Glossary, Occurrence, standard_glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, STOP, reworded, stem, stems, tokens
from ltmm.answering.question.lists import with_lists_written_out
from ltmm.quantities.phrases import Phrase, phrases

SENTENCE_END = re.compile(
    r"(?<!(?<!&)\b[A-Z]\.)(?<!\bvs\.)(?<!\b[a-z]\.[a-z]\.)(?<!\b(?:adj|avg|Adj|Avg|Inc|i\.e|"
    r"e\.g)\.)(?<=[.?!;])\s+|\n"
)
_CAPITALISED = re.compile(r"(?<=\S)\s+\W?([^\W\d_]*[A-Z][\w&]*)")
_LONGEST_LABEL = 8
# Shorter words are too often one letter away from another.
_SHORTEST_MISSPELLING = 5


@dataclass(eq=False)
class Marks:
    """What the marks of a question, and of those that it follows up, stand for."""

    companies: list[Company]
    glossary: Glossary
    common: frozenset[str]
    periods: list[Phrase] = field(default_factory=list)
    proper: set[str] = field(default_factory=set)
    """The tokens that were written with a capital, other than to open a sentence."""
    company_words: set[str] = field(default_factory=set)
    corrected: bool = False

    def _may_be_a_ticker(self, token: str, company: Company, written: str) -> bool:
        """Older covers give none: capitals that the report lacks, and that the name has in this order."""
        is_capitals = 1 < len(token) < 5 and token.isalpha() and re.search(rf"\b{token.upper()}\b", written)
        is_known = token in self.glossary.vocabulary or any(
            index.knows(stem(token)) for index in company.indexes
        )
        return bool(is_capitals and not is_known and re.match(".*".join(token), company.name.lower()))

    def _alias_at(self, found: Sequence[str], position: int, written: str) -> tuple[int, int] | None:
        """The company's number, and how many tokens name it."""
        token = found[position]
        for number, company in enumerate(self.companies):
            for alias in company.aliases:
                if tuple(found[position : position + len(alias)]) != alias:
                    continue
                # In `Acme's digital assets`, the name ends before the assets.
                if len(alias) > 1 and re.search(rf"['’]s {re.escape(alias[-1])}", written):
                    continue
                is_plain = token in self.common or token in ORDINARY or token in STOP or len(token) < 3
                is_term = self.glossary.named(token) is not None
                as_name = re.search(
                    rf"\b(?:{re.escape(token.upper())}|{re.escape(token.title())})\b", written
                )
                is_ticker = token.upper() in company.tickers and as_name and as_name[0].isupper()
                if (
                    len(alias) > 1
                    or is_ticker
                    or not (is_term or token in STOP or (is_plain and not as_name))
                ):
                    return number, len(alias)
            if not company.tickers and self._may_be_a_ticker(token, company, written):
                return number, 1
            # `Google` for GOOGL.
            if any(len(ticker) > 3 and token[:-1] == ticker.lower() for ticker in company.tickers):
                return number, 1
        return None

    def _with_companies(self, found: list[str], written: str) -> Iterator[str]:
        position = 0
        while position < len(found):
            number, length = self._alias_at(found, position, written) or (None, 1)
            if number is not None:
                self.company_words.update(found[position : position + length])
            yield found[position] if number is None else f"@c{number}"
            position += length

    def _spelled(self, token: str, cues: frozenset[str]) -> str:
        """The one known word that an unknown one is a letter away from."""
        indexes = [index for company in self.companies for index in company.indexes]
        known = self.common, ORDINARY, STOP, cues, self.glossary.vocabulary
        if (
            len(token) < _SHORTEST_MISSPELLING
            or not token.isalpha()
            or any(token in words for words in known)
        ):
            return token
        if any(index.knows(stem(token)) for index in indexes):
            return token
        choices = {
            *self.glossary.vocabulary,
            *cues,
            *(word for index in indexes for word in index.vocabulary),
        }
        near = process.extract(token, sorted(choices), scorer=OSA.distance, score_cutoff=1)
        near = [
            found
            for found in near
            if found[0][0] == token[0] and (len(token) > _SHORTEST_MISSPELLING or len(found[0]) > len(token))
        ]
        if len({stem(word) for word, _, _ in near}) != 1:
            return token
        self.corrected = True
        return near[0][0]

    def _is_a_name(self, token: str) -> bool:
        return token in self.proper or self.is_term(token)

    def _without_joining_slashes(self, found: list[str]) -> list[str]:
        """One between two names that are no terms, as in `Africa/Eurasia`, does not divide."""

        def is_name(token: str) -> bool:
            return token in self.proper and token not in self.glossary.vocabulary

        sides = zip(["", *found], found, [*found[1:], ""], strict=False)
        return [
            token
            for before, token, after in sides
            if not (token == "/" and is_name(before) and is_name(after))
        ]

    def _is_users_word(self, one: Occurrence, terms: list[Occurrence], found: list[str]) -> bool:
        """Whether it is a one-word name from the user's glossary, such as `burn`, and is meant as that.

        Said of another term, as in `revenue growth` or `growth in revenue`, a word keeps its usual sense.
        """
        word, its_names = found[one.start], (one.term.name, *one.term.names)
        if one.end - one.start > 1 or standard_glossary().named(word):
            return False
        following = one.end + 1 if found[one.end : one.end + 1] in (["in"], ["of"]) else one.end
        is_of_another = any(other.end == one.start or other.start == following for other in terms)
        return not is_of_another and any(tokens(name) == [word] for name in its_names)

    def _is_another_margin(self, one: Occurrence, found: list[str]) -> bool:
        """`Division profit margin` is that of the report's `Division profit`."""
        profit = frozenset(stems(found[max(one.start - 1, 0) : one.end - 1]))
        is_longer = found[one.end - 1] == "margin" and len(profit) > one.end - 1 - one.start > 0
        return is_longer and any(profit in company.indexes[0].label_stems for company in self.companies)

    def _with_quoted_rows(self, found: list[str]) -> list[str]:
        """A row such as `Long-term debt, less current portion`, quoted whole, is no list and no formula."""
        text = f" {' '.join(found)} "
        for company in self.companies:
            for label in company.indexes[0].compound_labels:
                if label[-1] in found:
                    text = re.sub(rf"(?<= ){' (?:[,-] )?'.join(label)}(?= )", "_".join(label), text)
        return text.split()

    def _with_terms(self, found: list[str]) -> list[str]:
        named = (one for one in self.glossary.occurrences(found) if not one.is_verb)
        terms = [one for one in named if not self._is_another_margin(one, found)]
        marked = list(found)
        for one in reversed(terms):
            joined = "_".join(word for word in found[one.start : one.end] if word not in ",/")
            marked[one.start : one.end] = [f"{joined}_" if self._is_users_word(one, terms, found) else joined]
        return marked

    def mark(self, text: str, cues: frozenset[str]) -> list[str]:
        """Each sentence in marked form. `cues` are the words of operations, which may be misspelt too."""
        text = reworded(text.replace("@", " at ").replace("_", " "))
        # One piece of text may name several periods, as the second year of `Q1 and Q2 of 2023 and 2024` does.
        marks: dict[tuple[int, int], list[str]] = defaultdict(list)
        for phrase in phrases(text):
            marks[phrase.start, phrase.end].append(f"@p{len(self.periods)}")
            self.periods.append(phrase)
        for (start, end), own in sorted(marks.items(), reverse=True):
            text = f"{text[:start]} {' '.join(own)} {text[end:]}"
        sentences = []
        for sentence in filter(str.strip, SENTENCE_END.split(text)):
            self.proper.update(set(tokens(" ".join(_CAPITALISED.findall(sentence)))) - STOP)
            if sentence.lstrip()[0].isupper():
                self.proper.update(set(tokens(sentence.split()[0])) - self.common - ORDINARY - STOP - cues)
            words = [self._spelled(token, cues) for token in self._with_companies(tokens(sentence), sentence)]
            words = with_lists_written_out(" ".join(words), self._is_a_name).split()
            if sentence.lstrip()[0].isupper() and any(
                not start for start, _ in self.labels_in(" ".join(words))
            ):
                self.proper.update(set(words[:1]) - self.glossary.vocabulary - cues)
            words = self._with_quoted_rows(self._without_joining_slashes(words))
            marked = " ".join(self._with_terms(words))
            sentences.append(f"{marked} ?" if sentence.rstrip().endswith("?") else marked)
        return sentences

    def labels_in(self, text: str) -> list[tuple[int, int]]:
        """Where runs of the text's tokens are the name of a row or a column, each as long as it can be."""
        found, spans, start = text.split(), [], 0
        indexes = [index for company in self.companies for index in company.indexes]
        while start < len(found):
            ends = (
                range(min(start + _LONGEST_LABEL, len(found)), start, -1)
                if stem(found[start]) and stem(found[start]) not in NEUTRAL - {"total", "net"}
                else ()
            )
            for end in ends:
                said = stems(unjoined(found[start:end]))
                words = frozenset(said)
                is_whole = (
                    len(said) - len(words) < 2  # `Net sales and online net sales` are two rows.
                    and stem(found[end - 1])
                    and stem(found[end - 1]) not in NEUTRAL
                    and not any(token[0] == "@" for token in found[start:end])
                )
                if (
                    is_whole
                    and found[start] not in ("percent", "change", "increase", "decrease")
                    and any(words - index.own_words in index.label_stems for index in indexes)
                ):
                    spans.append((start, end))
                    start = end - 1
                    break
            start += 1
        return spans

    def is_in_a_label(self, text: str) -> bool:
        words = frozenset(stems(unjoined(text.split())))
        return any(words <= label for company in self.companies for label in company.indexes[0].label_stems)

    def is_term(self, token: str) -> bool:
        return self.glossary.named(token.replace("_", " ")) is not None

    def names_a_term(self, text: str, or_implies: bool = False) -> bool:
        """A word such as `earn` only implies one."""
        return any(
            or_implies or not found.is_verb for found in self.glossary.occurrences(unjoined(text.split()))
        )

    def starts_with_a_name(self, text: str) -> bool:
        terms = self.glossary.occurrences(unjoined(text.split()))
        return any(not found.start for found in terms) or any(not start for start, _ in self.labels_in(text))

    def parts_in(self, text: str) -> list[str]:
        """The tokens of the report's own names that the text writes with a capital: segments and products."""
        found = text.split()
        labels = (found[start:end] for start, end in self.labels_in(text))
        return [
            token
            for label in labels
            if self.proper.intersection(unjoined(label)) and not self.is_term(label[0])
            for token in label
        ]

    def short_parts_in(self, text: str) -> list[str]:
        """A first word that ends the name of one of the report's parts, as `Cloud` does `Acme Cloud`."""
        first = text.split()[0]
        labels = (label.split() for company in self.companies for label in company.indexes[0].labels)
        is_short = any(
            len(words) == 2 and words[1].istitle() and words[1].lower() == first for words in labels
        )
        return [first] if is_short and not self.names_a_term(first, or_implies=True) else []

    def with_labels(self, text: str) -> str:
        """The text with the report's own names joined, as terms are: `fabric_and_home_care`."""
        found = text.split()
        for start, end in reversed(self.labels_in(text)):
            found[start:end] = ["_".join(token for token in found[start:end] if token[0].isalnum())]
        return " ".join(found)


def unjoined(found: Sequence[str]) -> list[str]:
    """Plain words again, without marks."""
    return [word for token in found if token[0] != "@" for word in token.split("_") if word]


def has_content(text: str) -> bool:
    return any(stem(token) and token not in ORDINARY for token in text.split())


def numbers_of(text: str, kind: str) -> tuple[int, ...]:
    """Those of the marks of periods (`p`) or of companies (`c`), each once."""
    return tuple(dict.fromkeys(map(int, re.findall(rf"@{kind}(\d+)", text))))
