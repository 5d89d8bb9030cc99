"""Questions for a name, a period or a date: `which`, `who`, `when`, `our best month`."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.requests import CHANGES, ChoiceRequest
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.legend import dropping, marks
from ltmm.answering.records.patterns import (
    BY_A_MEASURE,
    COMPARES,
    IS_SHARE,
    MOVES,
    RANKING,
    RUN,
    SUPERLATIVE,
    WANTS_AN_AMOUNT,
)
from ltmm.answering.records.queries import Alternatives, Detail, Group, Pick, Spread
from ltmm.answering.records.requesting import Requester
from ltmm.answering.records.senses import Flow, TimeUnit
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import TimeColumn
from ltmm.answering.records.words import WORKING, key

_WHICH = re.compile(rf"\b(?P<word>which|what|whose|who|when|where(?= (?:did|do|was|is|are)))\b{RUN}")
_WHAT_IS = re.compile(r"^what(?: is| was)(?: the)? (?P<mark>[CD]\d+) (?:of|for|on)\b")
_WHOSE = re.compile(r"^what(?: is| was)(?: [VR]\d+)+ (?P<mark>[CD]\d+)$")
_OLDEST = re.compile(r"^what(?: is| was) (?:the|our) earliest(?: [VF]\d+)* [RV]\d+")
_OPTION = r"(?:[VN]\d+|@p\d+)"
LISTED = re.compile(
    rf"(?:{_OPTION}(?: [CF]\d+)? (?:, )?)+(?:or|versus) "
    rf"(?:(?:the|in|on|for|with) )*{_OPTION}(?= ?$| ,| [a-z@CFN])"
)
_SPREAD = re.compile(
    rf"\b(?:gap|spread|difference|range)(?: (?:in|of))?(?P<measure>(?: [NF]\d+)*) "
    rf""
    rf"between(?: the| our)? (?P<first>{SUPERLATIVE})(?: [CS]\d+)? "
    rf"and(?: the| our)? (?P<second>{SUPERLATIVE}){RUN}"
)
_OF_THEIR_SUM = re.compile(r"\b(?:how much|how many|total|sum|together|combined|average)\b")
_AS_A_RATE = re.compile(r"\b(?:fast|slow|quick)(?:er|est)\b")

WhichTarget = tuple[Group | TimeColumn, str]
"""What a `which` asks for, and the text without the words that say so."""


class WhichReader:
    def __init__(self, requester: Requester, timeline: TimeColumn | None) -> None:
        self.requester, self.aggregates, self.timeline = requester, requester.aggregates, timeline
        self.legend, self.ledger = self.aggregates.legend, self.aggregates.ledger

    def _ranked_by(self, ranking: re.Match[str], group: Group | None) -> str:
        """`The most invoices` are counted, and `the largest invoice` is one row."""
        aggregates, run, word = self.aggregates, ranking["run"], ranking["word"]
        last = "".join(marks(run)[-1:])
        is_countable = aggregates.counts_rows(run) or (last[:1] == "R" and not marks(run, "N"))
        is_countable |= aggregates.head(run)[:1] == "C" and not marks(run, "NF")
        is_counted = word in ("most", "fewest", "least") and not BY_A_MEASURE.search(ranking.string)
        if ranking["is_count"] or (is_counted and is_countable):
            return aggregates.count_of(run)
        if (
            word in ("most", "fewest")
            and not marks(ranking.string, "NF")
            and marks(run)[:1] == marks(run, "V")[-1:]
        ):
            run = f"{aggregates.quantity_of(run)} {run}"
        is_one = word not in ("most", "least") and any(map(aggregates.is_one_row, marks(run)[-1:]))
        is_single = ranking["single"] or "single" in run or (is_one and "total" not in run)
        if is_single and group is not self.ledger.document and group is not self.ledger.each_row:
            return f"{aggregates.mark('max' if cues.HIGHEST.fullmatch(word) else 'min')} {run}"
        return run

    def _choice(self, text: str, group: Group | None) -> ChoiceRequest:
        ranking = RANKING.search(text)
        if ranking and (ranking["before"] or ranking["count"]):
            raise Unread("an answer is one number or name, and not several")
        word = ranking["word"] if ranking else text
        is_lowest = bool(cues.LOWEST.search(word) or word == "bottom" or cues.LESS.search(word))
        if word in ("best", "worst") and self.aggregates.has_a_sign(text):
            is_lowest ^= self.aggregates.is_of_costs(text)
        rest = text.replace(ranking[0], self._ranked_by(ranking, group), 1) if ranking else text
        # The largest share of a whole is the largest amount.
        rest = re.sub(rf"(?<!as a )\b(?:{cues.SHARE}) of\b", " ", rest)
        rest = cues.without(self.aggregates.with_counts(rest), cues.MORE, cues.LESS).replace(
            "growing", "growth"
        )
        rest = self.requester.with_amount(dropping(rest, "among", "than", "which", "who", "whose"))
        request = self.requester.request(f"{rest} in percent" if _AS_A_RATE.search(word) else rest)
        falls = request.operation in CHANGES and bool(cues.FALL.search(text))
        only_one = not (ranking or cues.MORE.search(text) or cues.LESS.search(text))
        rank = cues.RANKS.get(ranking["rank"], 1) if ranking else 1
        return ChoiceRequest(request, "records", is_lowest == falls, rank=rank, only_one=only_one)

    def _listed(self, text: str, listed: str) -> Alternatives:
        """The question once for each of them."""
        options = []
        found = re.findall(_OPTION, listed)
        # In `in 2024, Canada or Mexico`, the list starts after the year.
        found = [mark for mark in found if (mark[0] == "@") == (found[-1][0] == "@")]
        listed = listed[listed.index(found[0]) :]
        for mark in found:
            own = text.replace(listed, " ".join([mark, *marks(listed, "F")]))
            sense = self.legend[mark]
            if isinstance(sense, OneOf):
                name = " and ".join(sense.column.values[code] for code in sorted(sense.codes))
            else:
                name = getattr(sense, "name", "")
            own = re.sub(r"\b(?:which|what) [CS]\d+", " ", own)
            options.append((name or None, self._choice(own, None)))
        return Alternatives(tuple(options))

    def _own_span(self) -> TimeUnit:
        return TimeUnit(self.timeline.span if self.timeline else "month")

    def _is_of_a_row(self, ranking: re.Match[str]) -> bool:
        """`The largest invoice` is, and `the most invoices` are not."""
        is_noun = self.aggregates.counts_rows(ranking["run"]) and ranking["word"] not in ("most", "fewest")
        is_one = any(map(self.aggregates.is_one_row, marks(ranking["run"])[-1:]))
        is_balance = self.ledger.running_balance in self.legend.found(ranking.string, AmountColumn).values()
        is_balance |= any(
            one.direction == "balance" for one in self.legend.found(ranking.string, Flow).values()
        )
        return (
            is_noun or is_one or "single" in ranking[0] or (is_balance and bool(self.ledger.running_balance))
        )

    def _when(self, text: str, ranking: re.Match[str] | None) -> WhichTarget:
        if self.timeline is None:
            raise Unread("the list has no dates or periods")
        if spans := marks(text, "S"):
            return self.legend[spans[0]], dropping(text, spans[0])
        return self._own_span() if ranking and not self._is_of_a_row(ranking) else self.timeline, text

    def _who(self, text: str) -> WhichTarget:
        for mark, column in self.legend.found(text, Labels).items():
            is_qualifier = any(value.column is column for value in self.legend.found(text, OneOf).values())
            if not is_qualifier and (column.says("party") or re.search(rf"{mark}\b(?! [A-Z])", text)):
                is_counted = re.search(rf"\b(?:most|fewest|count)(?: distinct)? {mark}\b", text)
                if not is_counted:
                    return column, dropping(text, mark)
        spoken = [value.column for value in self.legend.found(text, OneOf).values()]
        parties = [column for column in self.ledger.saying("party") if column not in spoken]
        # A bank statement names them only in its descriptions.
        parties = parties or (self.ledger.saying("description") if self.ledger.directions else [])
        if not parties:
            raise Unread("the list names no people or companies")
        is_working = any(key(self.legend.said(token)) in WORKING for token in text.split())
        roles = ("staff", "first party") if is_working else ("first party",)
        return min(
            parties, key=lambda one: (one.is_identifier, *(not one.says(role) for role in roles))
        ), text

    def _asked(self, which: re.Match[str], text: str) -> WhichTarget | None:
        word, run, aggregates = which["word"], which["run"], self.aggregates
        rest, ranking = text.replace(which[0], f" {run} ", 1), RANKING.search(text)
        if word == "when":
            return self._when(rest, ranking)
        if word in ("who", "whose"):
            return self._who(rest)
        if word == "where":
            return next(((column, rest) for column in self.ledger.saying("place")), None)
        # In `which month's sales`, the noun comes first; in `which expense account`, last.
        head = next(iter(marks(run, "D")), "") or aggregates.head(re.sub(r"(?<=\d) of .*", "", run))
        if not head and word == "which" and ranking:
            head = aggregates.head(ranking["run"])
        if head:
            return self.legend[head] if head[0] == "D" else aggregates.group(head), dropping(rest, head)
        is_of_rows = word == "which" and aggregates.counts_rows(run)
        return (aggregates.group(marks(run)[-1]), rest) if is_of_rows else None

    def _detail(self, text: str, column: Labels | TimeColumn) -> Detail:
        """`When was the largest sale?` is about the top one."""
        text = RANKING.sub(lambda top: top[0].replace(top["word"], f"{top['word']} 1", 1), text)
        return Detail(self.requester.request(self.requester.with_amount(" ".join(text.split()))), column)

    def which(self, text: str) -> Pick | Alternatives | Detail | None:
        has_a_sign = self.aggregates.has_a_sign(text)
        ranks = RANKING.search(text) or COMPARES.search(text) or MOVES.search(text) or has_a_sign
        listed = LISTED.search(text)
        if listed and ranks and not WANTS_AN_AMOUNT.search(text) and re.search(r"\b(?:or|which|who)\b", text):
            return self._listed(text, listed[0])
        if named := _WHAT_IS.match(text) or _WHOSE.match(text):
            return self._detail(dropping(text, named["mark"]), self.legend[named["mark"]])
        if _OLDEST.match(text) and self.ledger.document and not marks(text, "N"):
            return self._detail(text, self.ledger.document)
        asked = next(filter(None, (self._asked(which, text) for which in _WHICH.finditer(text))), None)
        if asked is None:
            return None
        group, rest = asked[0], " ".join(asked[1].split())
        ranking = RANKING.search(rest)
        if isinstance(group, TimeColumn) and ranking and not self._is_of_a_row(ranking):
            group = self._own_span() if group.step else TimeUnit("day")
        if ranks and not isinstance(group, TimeColumn):
            return Pick(self._choice(rest, group), group)
        column = self.timeline if isinstance(group, TimeUnit) else group
        return self._detail(rest, column) if column else None

    def _is_a_series(self, text: str) -> bool:
        """Whether `the highest headcount` is that of a period, and not of one row."""
        columns = self.legend.found(text, AmountColumn).values()
        is_level = len(columns) < len(marks(text, "N")) or any(column.says("stock") for column in columns)
        return self.ledger.is_periodic and bool(self.ledger.metric or is_level)

    def best(self, text: str) -> Pick | None:
        """`Our best month`, `the highest monthly total`, `the top product`: a choice with no `which`."""
        ranking = RANKING.search(text)
        if not ranking or IS_SHARE.search(text):
            return None
        if ranking["before"] or ranking["count"]:
            if not (marks(text[: ranking.start()], "NF") or _OF_THEIR_SUM.search(text)):
                raise Unread("an answer is one number or name, and not several")
            return None
        head = self.aggregates.head(ranking["run"]) or "".join(marks(text, "S")[:1])
        if not head:
            span = self._own_span()
            return Pick(self._choice(text, span), span, gives_value=True) if self._is_a_series(text) else None
        following = re.split(r" (?:by|for|in|on) ", text.partition(head)[2])[0]
        is_measured = marks(following, "NF") or marks(text[: ranking.start()], "NF")
        is_adjective = self.legend.said(head).endswith(("ly", "annual")) or head not in ranking["run"]
        gives_value = bool(is_measured or is_adjective or WANTS_AN_AMOUNT.search(text))
        if head[0] == "R" or (head[0] == "C" and gives_value and not ranking["rank"]):
            if not ranking["rank"]:
                return None
            gives_value = True
        group = self.aggregates.group(head)
        return Pick(self._choice(dropping(text.replace(f"per {head}", ""), head), group), group, gives_value)

    def spread(self, text: str) -> Spread | None:
        """`The gap between our best and worst month`."""
        found = _SPREAD.search(text)
        head = self.aggregates.head(found["run"]) if found else ""
        if not (found and head) or head[0] == "R":
            return None
        group = self.aggregates.group(head)
        rest = found["run"] + found["measure"]
        ends = (text.replace(found[0], found[end] + rest) for end in ("first", "second"))
        return Spread(*(Pick(self._choice(dropping(one, head), group), group, True) for one in ends))

    def claim(self, text: str) -> Pick | None:
        """`Was Acme our largest customer?`"""
        ranking = RANKING.search(text)
        head = self.aggregates.head(ranking["run"]) if ranking else ""
        for mark, value in self.legend.found(text, OneOf).items():
            if not head or self.legend[head] is value.column:
                return Pick(
                    self._choice(dropping(text, mark, head), value.column), value.column, claimed=value
                )
        return None
