"""The queries that a name in a question may stand for."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product, takewhile
from typing import NamedTuple

from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.query import Query, of_words, readings
from ltmm.answering.language.formula import FigureName, Formula
from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import NEUTRAL, ORDINARY, PLACES, stem, stems, stems_of, tokens
from ltmm.answering.question import cues
from ltmm.answering.question.marking import has_content, unjoined
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Statement

_WHOLE = {"total", "consolidated", "overall", "worldwide", "company", "group"}
# What follows one of these says whose figure is meant.
_NARROWING = {"from", "in", "for", "of", "by", "at", "on", "to", "per", "excluding", "without"}
# Each of these changes which figure is meant, or what is to be done with it.
_NEVER_IDLE = frozenset(
    tokens("not outside half double twice third originally previously restated")
    + tokens("fair markup guidance competitor competitors peer peers industry")
    + tokens("day month week monthly weekly daily")
)
_POSSESSIVE = {"its", "their", "own", "segment"}
_NET = frozenset(stems(["net"]))
_SPENDING = {"spend", "spent"}
_PAYING = {"pay", "paid", "paying", *_SPENDING}
_SHORTEST_CLIPPING, _MOST_EXPANSIONS = 3, 5


class _Priors(NamedTuple):
    """How readily people mean a name in each way, beside 1 for just what it says."""

    operating_for_net_income: float = 0.9
    revenue_of_a_part: float = 1.05
    payment: float = 1.3
    in_the_cash_flows: float = 1.1
    words_for_a_term: float = 0.7
    words_without_the_verb: float = 0.4
    whole_row_name: float = 1.3

    # For a name that borrows from its neighbour.
    joint_term: float = 2.0
    all_lent_words: float = 1.9
    lent_words_but_places: float = 1.8
    lent_words_but_proper_names: float = 1.7
    lent_term_alone: float = 1.4
    lent_proper_names: float = 1.2
    lent_term_beside_its_own_words: float = 0.9
    total_row: float = 0.7
    revenue_for_a_total: float = 0.5

    # Factors on another option's prior.
    ordinary_words_as_a_part: float = 1.3
    unknown_word_ignored: float = 0.6
    row_word_ignored: float = 0.3
    lent_term_ignored: float = 0.4


_PRIORS = _Priors()


class Option(NamedTuple):
    query: Query
    prior: float
    """How readily people mean a name in this way."""
    flag: str = ""


def telling_words(formula: Formula) -> Stems:
    """The stems of a name that has no period or company of its own, and none for anything else."""
    if not isinstance(formula, FigureName) or formula.marks:
        return frozenset()
    return frozenset(stems(word for word in unjoined(formula.tokens) if word not in ORDINARY)) | formula.part


def _namings(query: Query, found: Sequence[str]) -> list[list[str]]:
    return [[token for token in found if stem(token) in query.said], [query.term.name] if query.term else []]


def _may_be_a_noun(token: str) -> bool:
    return bool(stem(token)) and token not in ORDINARY and not token.endswith(("ed", "ly", "ing"))


def _is_of_a_profit(options: Sequence[Option]) -> bool:
    return all(query.term and query.term.sign == "profit" for query, _, _ in options)


class Queries:
    def __init__(self, company: Company, glossary: Glossary, finder: Finder, proper: set[str]) -> None:
        self.company, self.glossary, self.finder, self.proper = company, glossary, finder, proper
        self.index = company.indexes[0]
        self.part_words = frozenset(stems(proper)) | PLACES
        self.book_parts = frozenset(stems_of(" ".join(company.book.parts if company.book else ())))

    def _spelled_out(self, token: str) -> list[list[str]]:
        """What an acronym or a clipped word may stand for in this report."""
        if (
            token in self.finder.common
            or token in ORDINARY
            or not stem(token)
            or token in self.glossary.vocabulary
        ):
            return [[token]]
        for index in self.company.indexes:
            if (letters := token.replace("&", "")) in index.acronyms:
                return [tokens(index.acronyms[letters])]
            if len(token) >= _SHORTEST_CLIPPING and stem(token) not in index.by_name:
                longer = {
                    stem(word): word for word in index.vocabulary if word.startswith(token.removesuffix("s"))
                }
                if 0 < len(longer) <= _MOST_EXPANSIONS:
                    return [[word] for word in longer.values()]
        return [[token]]

    def _abbreviated(self, found: list[str]) -> list[str]:
        text = f" {' '.join(found)} "
        for acronym, spelled in self.index.defined.items():
            text = text.replace(f" {spelled} ", f" {acronym} ")
        return text.split()

    def _roles(self, found: Sequence[str]) -> tuple[set[str], set[str]]:
        """The tokens that stand directly before a term, and those that follow a word such as `from`."""
        modifiers, objects = set(), set()
        for occurrence in self.glossary.occurrences(found):
            position = occurrence.start
            while position and stem(found[position - 1]):
                position -= 1
                modifiers.add(found[position])
            for token in takewhile(_may_be_a_noun, found[occurrence.end :] if not occurrence.is_verb else ()):
                modifiers.add(token)
            # In `allowance on receivables`, the term only says what the allowance is for.
            before = [token for token in found[:position] if token != "the"][-2:]
            if len(before) == 2 and before[1] in ("on", "for", "of") and _may_be_a_noun(before[0]):
                modifiers.add(before[0])
            if not occurrence.is_verb:
                modifiers.update(found[occurrence.start : occurrence.end])
        if self.company.book:
            named = (token for before, token in pairwise(found) if stem(before) in self.company.book.by_word)
            modifiers.update(filter(_may_be_a_noun, named))
            modifiers.update(
                token
                for before, token in pairwise(found)
                if before in ("on", "for") and _may_be_a_noun(token)
            )
        is_object = False
        for token in found:
            is_object = token in _NARROWING or (is_object and bool(stem(token) or token == "the"))
            if is_object:
                objects.add(token)
        return modifiers, objects

    def _payment_of(self, query: Query, found: Sequence[str]) -> Term | None:
        """`Interest paid`, if the question asks what was paid in interest."""
        if not _PAYING.intersection(found) - _SPENDING:
            return None
        payments = (self.glossary.named(f"{' '.join(said)} paid") for said in _namings(query, found))
        return next(filter(None, payments), None)

    def _as_operating(self, queries: list[Query], found: Sequence[str]) -> Iterator[Query]:
        """A segment's `earnings` or `profit` is whichever of the two the company reports for it."""
        for query in queries:
            if query.term is self.glossary.named("net income") and query.words and not self._has_term(found):
                yield query._replace(term=self.glossary.named("operating income"))

    def _strict(self, found: Sequence[str], everyday: set[str]) -> Iterator[Option]:
        with_term = list(readings(found, self.glossary, everyday))
        # A case called `Client loss` names no loss.
        named = self.company.book.parts_named(frozenset(stems(found))) if self.company.book else []
        with_term = [query for query in with_term if not any(query.said < part for part in named)]
        for query in with_term:
            is_an_expense = self._payment_of(query, found) not in (None, query.term)
            yield Option(query, 1.0, "an expense for a payment" if is_an_expense else "")
        yield from (
            Option(query, _PRIORS.operating_for_net_income) for query in self._as_operating(with_term, found)
        )
        plain = of_words(None, found, everyday)
        is_term_alone = any(not (query.words or query.loose) for query in with_term)
        is_part = bool(plain.words) and plain.words | plain.loose <= self.part_words and not with_term
        if is_part:
            # A segment or a product with nothing else stands for its revenue.
            yield Option(
                plain._replace(term=self.glossary.named("revenue")),
                _PRIORS.revenue_of_a_part,
                "assumes revenue",
            )
        for query in with_term if _PAYING.intersection(found) else ():
            # What was paid is in the cash flow statement, and not the expense or the asset itself.
            if paid := self._payment_of(query, found):
                yield Option(query._replace(term=paid), _PRIORS.payment)
            elif query.term and query.term.statement == Statement.BALANCE_SHEET:
                yield Option(
                    plain._replace(words=plain.words | query.said, statement=Statement.CASH_FLOW),
                    _PRIORS.payment,
                )
            elif _PAYING.intersection(found) - _SPENDING:
                yield Option(query._replace(statement=Statement.CASH_FLOW), _PRIORS.in_the_cash_flows)
        if not is_term_alone or not self._has_term(found):
            # With no other word, the everyday ones are the name: `Land`, `Units`.
            if not (plain.words or plain.loose or with_term):
                plain = plain._replace(loose=plain.hints - self.index.own_words)
            if plain.words or plain.loose:
                # `China sales` is money, even where the row does not have the term's name.
                heads = [
                    o.term
                    for o in self.glossary.occurrences(found)
                    if not any(map(has_content, found[o.end :]))
                ]
                kind = heads[0].kind if heads and not heads[0].is_metric and self._has_term(found) else None
                names_payers = self.company.book and "paying" in found
                kind = Kind.MONEY if _PAYING.intersection(found) and not (with_term or names_payers) else kind
                # `Net income` is not just any income.
                if any(
                    query.term and query.term.sign == "profit" and query.said >= _NET for query in with_term
                ):
                    plain = plain._replace(words=plain.words | _NET)
                plain = plain._replace(kind=kind)
                if not with_term:
                    yield Option(plain, 1.0)
                elif self._has_term(found):
                    yield Option(plain, _PRIORS.words_for_a_term)
                else:
                    yield Option(plain, _PRIORS.words_without_the_verb, "ignored a verb")

    def _plain(self, found: Sequence[str]) -> set[str]:
        """The tokens that may be no part of a name: none is a place, a row's whole name, or arithmetic."""
        modifiers, _ = self._roles(found)
        words = {token for token in found if token.isalpha() and stem(token) not in PLACES}
        rows = {token for token in words if frozenset(stems([token])) in self.index.label_stems}
        return words - rows - self.proper - modifiers - cues.WORDS - _NEVER_IDLE

    def _idle(self, found: Sequence[str]) -> set[str]:
        return self._plain(found) & self.finder.everyday

    def _own(self, found: Sequence[str]) -> Iterator[Option]:
        modifiers, objects = self._roles(found)
        strict = list(self._strict(found, self._idle(found)))
        yield from strict
        # Ordinary words name a part if a row has them for its name: `Products`, `Finished goods`.
        ordinary = frozenset(stems((modifiers | objects) & ORDINARY)) - NEUTRAL
        for query, prior, _ in strict:
            parts = ordinary & query.hints
            room = 3 if parts <= frozenset(stems(modifiers)) else 1
            if parts and any(
                parts <= label and len(label - parts - query.said) < room for label in self.index.label_stems
            ):
                yield Option(
                    query._replace(words=query.words | parts, hints=query.hints - parts),
                    _PRIORS.ordinary_words_as_a_part * prior,
                )
        # So do two that follow each other in a row's name: `finished goods`.
        paired = (pair for pair in pairwise(map(stem, found)) if pair in self.index.label_pairs)
        in_phrases = frozenset().union(*paired) - NEUTRAL
        for query, prior, _ in strict:
            if parts := in_phrases & query.hints:
                yield Option(
                    query._replace(words=query.words | parts, hints=query.hints - parts),
                    _PRIORS.ordinary_words_as_a_part * prior,
                )
        # A row of just these words is meant, whatever term some of them name: `Net debt ratio`.
        whole = frozenset(stems(found)) - self.index.own_words
        if whole in self.index.label_stems and any(query.term and query.words for query, _, _ in strict):
            yield Option(Query(None, whole, hints=frozenset(stems(found)) - whole), _PRIORS.whole_row_name)
        # Words that are no part of the name: `how steep was`, `for the year as a whole`.
        idle = self._plain(found) - ORDINARY - (objects - self.finder.everyday)
        unknown = {token for token in idle if stem(token) not in self.index.by_name}
        for ignored, weight, flag in (
            (unknown, _PRIORS.unknown_word_ignored, "ignored a word"),
            (idle, _PRIORS.row_word_ignored, "ignored a row's word"),
        ):
            dropped = frozenset(stems(ignored))
            for query, prior, _ in strict:
                rest = query._replace(
                    words=query.words - dropped, loose=query.loose - dropped, hints=query.hints | dropped
                )
                if rest != query and (rest.term or rest.words - self.book_parts):
                    yield Option(rest, weight * prior, flag)

    def _has_term(self, found: Sequence[str]) -> bool:
        return any(not occurrence.is_verb for occurrence in self.glossary.occurrences(found))

    def _completing(self, found: list[str], lender: Query) -> Iterator[Option]:
        """For a name without a term: the lender's, with as many of the lender's words as still apply."""
        own = of_words(lender.term, found, self._idle(found))
        own = own._replace(words=own.words | own.hints & self.book_parts)
        own = own._replace(hints=own.hints | lender.words | lender.loose | lender.hints, said=lender.said)
        if own.loose and not own.words:
            own = own._replace(words=own.loose, loose=frozenset())
        if not own.words:
            if lender.term:
                yield Option(
                    own._replace(words=frozenset() if _WHOLE.intersection(found) else lender.words),
                    1.0,
                    "borrows a term",
                )
            else:
                yield Option(
                    Query(self.glossary.named("revenue")), _PRIORS.revenue_for_a_total, "assumes revenue"
                )
                yield Option(
                    Query(None, frozenset(stems(["total"])), hints=own.hints),
                    _PRIORS.total_row,
                    "borrows words",
                )
            return
        # `The US share of Humira sales` is Humira's, but `Europe and Asia revenue` is not Asia's.
        proper = frozenset(stems(self.proper))
        lent = lender.words | lender.loose
        if self.company.book and own.words < lent:
            # `Visits`, beside `visit fees`, are not those fees again, but they are of the same part.
            lent &= self.book_parts
        for kept, prior in (
            (lent, _PRIORS.all_lent_words),
            (lent - PLACES if own.words & PLACES else lent, _PRIORS.lent_words_but_places),
            (lent - proper, _PRIORS.lent_words_but_proper_names),
        ):
            if kept:
                yield Option(own._replace(words=own.words | kept, kind=lender.kind), prior, "borrows words")
        if lender.term:
            yield Option(own, _PRIORS.lent_term_alone, "borrows a term")

    def _borrowing(self, found: list[str], lent: list[str], own: list[Option]) -> Iterator[Option]:
        everyday = self.finder.everyday - self.proper
        lenders = list(readings(lent, self.glossary, everyday))[:2] or [of_words(None, lent, everyday)]
        # `Short-term plus long-term debt`.
        head = [token for token in lent if stem(token)][-1:]
        if not self._has_term(found) and (term := self.glossary.named(" ".join([*found, *head]))):
            yield Option(Query(term), _PRIORS.joint_term)
        for lender in [*lenders, *self._as_operating(lenders, lent)]:
            if not self._has_term(found) and not self._is_one_term(found):
                yield from self._completing(found, lender)
                continue
            proper = lender.words & frozenset(stems(self.proper))
            for query, _, flag in own:
                is_other_term = query.term and self._has_term(lent) and query.term is not lender.term
                if (
                    is_other_term
                    and not flag
                    and not query.words
                    and proper
                    and not _WHOLE.intersection(found)
                ):
                    yield Option(query._replace(words=proper), _PRIORS.lent_proper_names, "borrows words")
                elif not flag and lender.term and not query.term and not self._is_one_term(found):
                    yield Option(
                        query._replace(term=lender.term),
                        _PRIORS.lent_term_beside_its_own_words,
                        "borrows a term",
                    )

    def _is_one_term(self, found: Sequence[str]) -> bool:
        return any(not (query.words or query.loose) for query in readings(found, self.glossary, frozenset()))

    def of_name(self, name: FigureName) -> list[Option]:
        found = unjoined(name.tokens)
        spellings = islice(product(*map(self._spelled_out, found)), _MOST_EXPANSIONS)
        spelled = [[word for words in spelling for word in words] for spelling in spellings]
        options: list[Option] = []
        for variant in dict.fromkeys(map(tuple, (found, *spelled, self._abbreviated(found)))):
            own = list(self._own(variant))
            words = frozenset(stems(token for token in variant if token not in ORDINARY))
            is_stated = len(words) > 1 and words in self.index.stated_names and not self._has_term(variant)
            borrows = name.borrowed and not is_stated
            borrowing = list(self._borrowing(list(variant), unjoined(name.borrowed), own)) if borrows else []
            # `Europe` after `operating margin` is Europe's margin, and not just any figure of Europe's.
            leans = any(option.query.term for option in borrowing) and not any(
                self.glossary.occurrences(variant)
            )
            # `Its sales` are those of the part that was named, or else there are none.
            of_the_part = [option for option in borrowing if option.flag == "borrows words"]
            if of_the_part and _POSSESSIVE.intersection(variant) and self._has_term(variant):
                options += [option._replace(flag="") for option in of_the_part]
                continue
            if leans and _is_of_a_profit(borrowing):
                own = [option for option in own if option.flag != "assumes revenue"]
            factor = _PRIORS.lent_term_ignored if leans else 1
            options += [option._replace(prior=option.prior * factor) for option in own] + borrowing
        return options
