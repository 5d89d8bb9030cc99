"""The queries that a name in a question may stand for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ltmm.answering.companies import Company
from ltmm.answering.finder.query import Query, of_words, readings
from ltmm.answering.language.formula import Name
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import ORDINARY, stem, stems, tokens
from ltmm.answering.question.marking import unjoined

_WHOLE = {"total", "consolidated", "overall", "worldwide", "company", "group"}
_SHORTEST_CLIPPING = 3


class Option(NamedTuple):
    query: Query
    prior: float
    """How readily people mean a name in this way."""
    flag: str = ""


class Queries:
    def __init__(self, company: Company, glossary: Glossary, everyday: frozenset[str], common: frozenset[str]) -> None:
        self.company, self.glossary, self.everyday, self.common = company, glossary, everyday, common

    def _spelled_out(self, token: str) -> list[str]:
        """What an acronym or a clipped word stands for in this report."""
        if token in self.common or token in ORDINARY or not stem(token) or token in self.glossary.vocabulary:
            return [token]
        for index in self.company.indexes:
            if token in index.acronyms:
                return tokens(index.acronyms[token])
            if len(token) >= _SHORTEST_CLIPPING and not index.knows(stem(token)):
                longer = {stem(word): word for word in index.vocabulary if word.startswith(token.removesuffix("s"))}
                if len(longer) == 1:
                    return list(longer.values())
        return [token]

    def _abbreviated(self, found: list[str]) -> list[str]:
        text = f" {' '.join(found)} "
        for acronym, spelled in self.company.indexes[0].defined.items():
            text = text.replace(f" {spelled} ", f" {acronym} ")
        return text.split()

    def _own(self, found: Sequence[str]) -> Iterator[Option]:
        with_term = list(readings(found, self.glossary, self.everyday))
        yield from (Option(query, 1.0) for query in with_term)
        plain = of_words(None, found, self.everyday)
        is_term_alone = any(not (query.words or query.loose) for query in with_term)
        has_verb_only = not any(not occurrence.is_verb for occurrence in self.glossary.occurrences(found))
        if not with_term or has_verb_only or not is_term_alone:
            # With no other word, the everyday ones are the name: `Land`, `Units`.
            if not (plain.words or plain.loose):
                plain = plain._replace(loose=plain.hints - self.company.indexes[0].own_words)
            if plain.words or plain.loose:
                yield Option(plain, 0.7 if with_term else 1.0)

    def _borrowing(self, found: list[str], lent: Sequence[str], own: list[Option]) -> Iterator[Option]:
        lenders = [query for query in readings(unjoined(lent), self.glossary, self.everyday)][:2]
        plain, lent_plain = of_words(None, found, self.everyday), of_words(None, unjoined(lent), self.everyday)
        has_term = any(not occurrence.is_verb for occurrence in self.glossary.occurrences(found))
        is_whole = bool(_WHOLE.intersection(found))
        for lender in lenders or [lent_plain]:
            context = lender.words | lender.loose | lender.hints
            if not has_term and (plain.words or plain.loose):
                # `The US share of Humira sales` is Humira's, but `Europe and Asia revenue` is not Asia's.
                narrowed = plain._replace(term=lender.term, words=plain.words | lender.words, hints=plain.hints | context)
                yield Option(narrowed, 1.6, "borrows words")
                yield Option(plain._replace(term=lender.term, hints=plain.hints | context), 1.4, "borrows a term")
            elif not has_term and lender.term:
                yield Option(Query(lender.term, hints=plain.hints), 1.0, "borrows a term")
            elif not has_term:
                yield Option(Query(self.glossary.named("revenue")), 0.5, "assumes revenue")
                yield Option(Query(None, frozenset(stems(["total"])), hints=context), 0.7, "borrows words")
            for query, _, _ in own if has_term and not is_whole else ():
                if query.term and query.term is not lender.term and lender.term and lender.words and not query.words:
                    yield Option(query._replace(words=lender.words, loose=lender.loose), 1.2, "borrows words")

    def of_name(self, name: Name) -> list[Option]:
        found = unjoined(name.tokens)
        spelled = [word for token in found for word in self._spelled_out(token)]
        options: list[Option] = []
        for variant in dict.fromkeys(map(tuple, (found, spelled, self._abbreviated(found)))):
            own = list(self._own(variant))
            options += own
            if name.borrowed:
                options += self._borrowing(list(variant), name.borrowed, own)
        return options
