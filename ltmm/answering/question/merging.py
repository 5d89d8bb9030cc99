"""Two sentences or clauses as one question: the first says of what, and the second asks."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.marking import has_content

_DEPENDENCE = re.compile(
    r"how (?:concentrated|dependent|reliant|exposed) (?:is|was|are|were) .*? (?:in|on|to) (?P<part>.+?) \?$"
)
_ITS_SHARE = re.compile(rf"(?:as an? )?(?:{cues.SHARE}) of ")
_COMBINING = re.compile(
    r"(?:combine|add) (?:the )?(?P<parts>[^@]+? and [^@,]+?)(?: segments)?(?: together)?"
    r"(?P<when> (?:for|in) (?:the )?@p\d+)?(?: , with [^,]+)?(?: ,)?(?: and)? "
    r"(?P<asked>(?:give|tell|show|what) .+)"
)
_COMBINED = re.compile(r"\b(?:(?:their|the) )?(?:combined|blended)\b|\btheir\b")
_COMPANY = r"@c\d+(?:(?: in| for)? @p\d+)?"
_TWO_COMPANIES = re.compile(
    rf"(?:take|compare|consider|look at) (?P<subject>[^,:]*?)(?:(?:for|at|of) )?(?P<first>{_COMPANY}) "
    rf"(?:and|with|to|versus) (?:for |at )?(?P<second>{_COMPANY})(?P<more>[^,:]*?)(?: [,:])? "
    r"(?P<asked>(?:by how|how|what) [^?]*)"
)
_DIFFERENCE = re.compile(r"\b(?:difference|gap|spread)\b")


def _as_a_share(text: str) -> str | None:
    """`How dependent is it on X? Share of sales, please.`"""
    first, _, last = text.partition(" ? ")
    if not ((asked := _DEPENDENCE.match(f"{first} ?")) and (share := _ITS_SHARE.match(last))):
        return None
    marks = re.findall(r"@\w+", first[: asked.start("part")])
    return " ".join([*marks, asked["part"], "as a percent of", last[share.end() :]])


def _of_parts_combined(text: str) -> str | None:
    """`Combine A and B, and give me their margin.`"""
    order = _COMBINING.match(text)
    if not (order and re.search(r"margin\b|as a percent of", order["asked"])):
        return None
    asked, parts = _COMBINED.subn(f"combined {order['parts']}", order["asked"])
    return f"{order['when'] or ''} {asked}" if parts else None


def _of_two_companies(text: str) -> str | None:
    """`Take the margin of A and of B. How much higher is A's?`"""
    if not (pair := _TWO_COMPANIES.match(text)) or " than " in pair["asked"]:
        return None
    asked, own, other = pair.group("asked", "first", "second")
    subject = f"{pair['subject']} {pair['more']}"
    if _DIFFERENCE.search(asked):
        return f"{cues.without(asked, _DIFFERENCE)} {subject} difference between {own} and {other} ?"
    who = re.search(r"@c\d+", asked)
    if not (who and (cues.MORE.search(asked) or cues.LESS.search(asked))):
        return None
    own, other = (own, other) if who[0] in own.split() else (other, own)
    return f"{asked.replace(who[0], ' ')} {subject} {own} than {other} ?"


def _with_own_periods(text: str) -> str | None:
    """`Compare A's 2024 with B's 2023. By how much does A's margin exceed B's?`"""
    pair = _TWO_COMPANIES.match(text)
    if not pair or "@p" in pair["asked"] or has_content(f"{pair['subject']} {pair['more']}"):
        return None
    dated = {side.split()[0]: side for side in pair.group("first", "second")}
    if not all(company in pair["asked"].split() for company in dated):
        return None
    return " ".join([*(dated.get(token, token) for token in pair["asked"].split()), "?"])


def merged(sentences: list[str]) -> list[str]:
    for count in 1, 2:
        for start in range(len(sentences) - count + 1):
            text = " ".join(sentences[start : start + count])
            ways = _as_a_share, _of_parts_combined, _with_own_periods, _of_two_companies
            if one := next(filter(None, (way(text) for way in ways)), None):
                return [*sentences[:start], " ".join(one.split()), *sentences[start + count :]]
    return sentences
