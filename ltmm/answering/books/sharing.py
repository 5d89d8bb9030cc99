"""What the names of a question about a workbook take from each other, as in `rent plus power for Leeds`."""

from collections.abc import Sequence
from dataclasses import replace

from ltmm.answering.books.series import Book
from ltmm.answering.books.words import COSTS, GROUPS, INCOME, NEGATING, PROFITS, SORTS_OF_PARTS, WHOLES
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.language.formula import Arithmetic, FigureName, names, with_names
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stems
from ltmm.answering.question.marking import unjoined

_OF_THE_WHOLE = WHOLES - content("total") | GROUPS
_HAVING = content("contribute generate produce provide deliver represent")
_GENERAL = COSTS | INCOME | PROFITS


def _words(tokens: Sequence[str]) -> Stems:
    return frozenset(stems(unjoined(tokens)))


def _parts(name: FigureName, book: Book) -> list[Stems]:
    """`Sales commission` is an account, even if there is a department called Sales."""
    words = _words(name.tokens)
    is_an_account = bool(words - NEUTRAL) and any(
        one.name - NEUTRAL == words - NEUTRAL for one in book.series
    )
    return book.parts_named(name.part if is_an_account else words | name.part)


def _accounts(name: FigureName, book: Book) -> Stems:
    return (_words(name.tokens) & (book.account_words | _GENERAL)).difference(NEUTRAL, *_parts(name, book))


def _subject(name: FigureName, book: Book) -> Stems:
    """The same for `sales` and `revenue`."""
    own = _accounts(name, book)
    return next((sort for sort in (COSTS, INCOME) if own and own <= sort), own)


def _is_only_a_part(name: FigureName, book: Book) -> bool:
    parts = _parts(name, book)
    telling = _words([token for token in unjoined(name.tokens) if token not in ORDINARY])
    is_all = len(parts) == 1 and telling - _HAVING - SORTS_OF_PARTS - book.common_to_parts <= parts[0]
    return is_all and not _accounts(name, book)


def _is_one_account(name: FigureName, book: Book) -> bool:
    """Whether it has the whole name of a total, and so needs none of its neighbour's."""
    own = _accounts(name, book)
    return bool(own - _GENERAL) and any(one.is_total and one.name - NEUTRAL == own for one in book.series)


def _given(name: FigureName, part: Stems, book: Book) -> FigureName:
    is_open = not _parts(name, book) and _words(name.tokens).isdisjoint(_OF_THE_WHOLE - part)
    return replace(name, part=name.part | part) if is_open else name


def _only_part(found: Sequence[FigureName], book: Book) -> Stems:
    named = {part for name in found for part in _parts(name, book)}
    return named.pop() if len(named) == 1 else frozenset()


def completed(name: FigureName, book: Book) -> FigureName:
    """A name that is only a part takes all else from its neighbour: `base` from `downside EBITDA`."""
    parts, lender = _parts(name, book), FigureName(name.borrowed)
    own, lent_parts = _accounts(name, book) - _GENERAL, _parts(lender, book)
    if own and len(lent_parts) == 1 and (other := _accounts(lender, book)) and own.isdisjoint(other):
        # `Did Leeds get more from fees than from grants?` is of its own grants.
        name = _given(name, lent_parts[0], book)
    if _is_one_account(name, book):
        kept = _GENERAL.union(*_parts(lender, book))
        return replace(name, borrowed=tuple(token for token in name.borrowed if _words([token]) <= kept))
    if not _is_only_a_part(name, book) or not _accounts(lender, book):
        return name
    of_lender = (_OF_THE_WHOLE - book.name_words).union(*_parts(lender, book))
    lent = (
        token for token in unjoined(name.borrowed) if token[0].isalnum() and not _words([token]) & of_lender
    )
    return FigureName((*name.tokens, *lent), part=name.part | parts[0])


def _without_lent_negation(name: FigureName) -> FigureName:
    """As in `teaching plus non-teaching`."""
    lent = (token for token in unjoined(name.borrowed) if _words([token]) != NEGATING)
    return replace(name, borrowed=tuple(lent)) if _words(name.borrowed) >= NEGATING else name


def items_sharing(items: list[FigureName], book: Book) -> list[FigureName]:
    """In `revenue less Leeds revenue`, the first is not Leeds's."""
    plain = [_subject(name, book) for name in items if not _parts(name, book)]
    lenders = [name for name in items if (own := _subject(name, book)) and own not in plain]
    part = _only_part(lenders, book) if _only_part(items, book) else frozenset()
    return [_given(_without_lent_negation(item), part, book) for item in items]


def _as_a_whole(name: FigureName, top: FigureName, book: Book) -> FigureName:
    """What is divided by takes no account from the other side, and a part only if that has an account too."""
    own = _accounts(name, book)
    if not own and (_parts(top, book) or not _is_only_a_part(name, book)):
        return name
    # `Wholesale` may stand under both the revenue and the costs.
    is_ambiguous = own.isdisjoint(_GENERAL) and len({one.above for one in book.series if own <= one.name}) > 1
    kept = (_GENERAL if is_ambiguous else frozenset()).union(
        *(_parts(top, book) if _accounts(top, book) else ())
    )
    borrowed = tuple(token for token in name.borrowed if (words := _words([token])) and words <= kept)
    return replace(name, borrowed=borrowed)


def sides_sharing(formula: Arithmetic, book: Book) -> Arithmetic:
    """What has a share in a part is of that part, and so is what its wages are set against."""
    left, right = formula.left, formula.right
    if formula.operator == "divide":
        top = next(names(left), FigureName(()))
        right = with_names(right, lambda name: _as_a_whole(name, top, book))
        if part := _only_part(list(names(right)), book):
            return replace(formula, left=with_names(left, lambda name: _given(name, part, book)), right=right)
    if formula.operator == "exclude":
        # `Leeds costs other than wages` are less its own wages.
        part = _only_part(list(names(left)), book)
        left = with_names(left, lambda name: replace(name, borrowed=()) if _accounts(name, book) else name)
        right = with_names(right, lambda name: _given(name, part, book))
    else:
        found = [*names(left), *names(right)]
        shared = dict(zip(found, items_sharing(found, book), strict=True))
        left, right = (with_names(side, shared.__getitem__) for side in (left, right))
    return replace(formula, left=left, right=right)
