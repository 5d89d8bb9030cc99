"""What a marked question asks of a list. The reader of questions finds its operation, its shares and its sides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ltmm.answering.language.formula import Arithmetic, Number, names
from ltmm.answering.question import cues
from ltmm.answering.question.comparisons import differences, yes_or_no
from ltmm.answering.question.requests import CHANGES, Choice, Comparison, Request, RequestReader
from ltmm.answering.records.columns import Amounts, Labels
from ltmm.answering.records.conditions import Beyond, Newest, OneOf, Top
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.marking import MARK, Legend
from ltmm.answering.records.phrasing import IS_SHARE, MOVES, NUMBER, SUPERLATIVE, number_of
from ltmm.answering.records.senses import Aggregate, Flow, Noun, Span
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import Timeline
from ltmm.answering.records.words import IDLE
from ltmm.quantities.amounts import Amount

Group = Labels | Span
_RUN = r"(?P<run>(?: (?:[VNFCRSDA]\d+|@p\d+|distinct|single|total|net|of|the|our|one|overall|performing|growing))*)"
_WHICH = re.compile(rf"\b(?P<word>which|what(?! (?:is|was|are|were))|whose|who|when|where(?= (?:did|do|was|is|are)))\b{_RUN}")
_WHAT_IS = re.compile(rf"^(?:what|whats)(?: (?:is|was))?(?: the)? (?P<mark>[CD]\d+) (?:of|for|on)\b")
_RANKING = re.compile(
    rf"(?:\b(?P<before>{NUMBER}) )?(?:\b(?P<rank>second|third|2nd|3rd) )?(?P<single>single )?(?P<word>{SUPERLATIVE})"
    rf"(?: (?P<count>{NUMBER}))?(?P<is_count> count\b)?{_RUN}"
)
_COUNTING = re.compile(rf"\b(?:how many|count)\b(?P<more> (?:more|fewer|less))?{_RUN}")
_AVERAGE = re.compile(r"\b(?P<word>weighted average|average[ds]?|averaging|mean|median)\b")
_PER = re.compile(r"\b(?:per|each|an?|every) (?P<mark>[SCR]\d+)")
_LISTED = re.compile(r"(?P<options>(?:(?:[VN]\d+|@p\d+)(?: [CF]\d+)? (?:, )?)+(?:or|versus) (?:(?:the|in|on|for) )*(?:[VN]\d+|@p\d+))")
_BUDGET = re.compile(
    r"(?:\b(?P<word>over|above|ahead of|exceed\w*|beat|under|below|behind|short of|miss(?:ed)?|versus|against"
    r"|compared? (?:to|with)|(?:variance|difference|gap) (?:to|from|versus|against)) (?:(?:the|its|their|our) )?)(?P<mark>[VN]\d+)"
    r"|(?P<first>[VN]\d+) variance"
)
_BELOW = re.compile(r"under|below|behind|short of|miss")
_VERB_OF_A_SHARE = re.compile(r"\b(?:is|are|was|were|did|do|does|came|comes?|went|goes)\b")
_COMPARES = re.compile("|".join(cue.pattern for cue in (cues.MORE, cues.LESS, cues.EXCEEDS)) + r"|\b(?:positive|negative)\b")
_RANKS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3}


@dataclass(frozen=True)
class Pick:
    """`Which`, among the values of a column or among periods."""

    choice: Choice
    group: Group
    gives_value: bool = False
    """Whether the chosen one's figure is asked for, and not its name."""
    claimed: OneOf | None = None
    """In a question for yes or no, the one that is said to be it."""


@dataclass(frozen=True)
class Listed:
    """`Which`, among things that the question lists."""

    choice: Choice
    options: tuple[tuple[str, Request], ...]


@dataclass(frozen=True)
class Census:
    """For how many values of a column, or periods, a figure passes a threshold."""

    request: Request
    group: Group
    thresholds: tuple[Beyond, ...]


@dataclass(frozen=True)
class Detail:
    """The one text or date that the chosen rows have in a column."""

    request: Request
    column: Labels | Timeline


@dataclass(frozen=True)
class Existence:
    request: Request


Query = Request | Comparison | Pick | Listed | Census | Detail | Existence


class QueryReader:
    def __init__(self, legend: Legend, ledger: Ledger, reader: RequestReader, timeline: Timeline | None) -> None:
        self.legend, self.ledger, self.reader, self.timeline = legend, ledger, reader, timeline

    def _marks(self, text: str, letters: str) -> list[str]:
        return [mark for mark in MARK.findall(text) if mark[0] in letters]

    def _aggregate(self, name: str, per: Group | None = None) -> str:
        return self.legend.mark(Aggregate(name, per), name)

    def _head(self, run: str) -> str | None:
        """The thing that a run of marks speaks of: `customers` in `Enterprise plan customers`."""
        found = MARK.findall(run)
        columns = {getattr(self.legend[mark], "column", None) for mark in found if mark[0] == "V"}
        heads = [mark for mark in found if mark[0] in "CRS" and self.legend[mark] not in columns]
        return heads[0] if heads and heads[0][0] == "S" else heads[-1] if heads else None

    def _is_kind_of_row(self, mark: str) -> bool:
        """`Invoices` and `credit memos` may be values of a column of types."""
        sense = self.legend[mark]
        is_type = isinstance(sense, OneOf) and sense.column.says("type") and sense.column is not self.ledger.kinds
        return isinstance(sense, Noun) or is_type

    def _group(self, mark: str) -> Group:
        sense = self.legend[mark]
        if isinstance(sense, Labels | Span):
            return sense
        is_row = isinstance(sense, Noun) and not sense.column
        document = self.ledger.document
        return self.ledger.each_row if is_row or not document else document

    def _party(self, text: str) -> Labels:
        """`Who`."""
        spoken = {getattr(self.legend[mark], "column", None) for mark in self._marks(text, "V")}
        found = [column for column in self.ledger.saying("party") if column not in spoken]
        if not found:
            raise Unread("the list names no people or companies")
        return min(found, key=lambda column: (column.is_identifier, not column.says("first party")))

    def _variance(self, text: str) -> str:
        """`Over budget` is one figure, with a sign."""
        for match in _BUDGET.finditer(text):
            budget = self.legend[match["mark"] or match["first"]]
            is_scenario = isinstance(budget, OneOf) and budget.column is self.ledger.scenario
            if isinstance(budget, OneOf | Amounts) and (is_scenario or isinstance(budget, Amounts) and budget.says("budget")):
                return self._against(text.replace(match[0], " @ "), budget, bool(_BELOW.match(match["word"] or "")))
        loose = re.search(r"\b(?:variance|overspen[dt]|underspen[dt])\b", text)
        scenario = self.ledger.scenario
        default = OneOf(scenario, scenario.meaning("budget")) if scenario else self.ledger.amount_saying("budget")
        if loose and default and text.count("@p") < 2 and " between " not in text:
            return self._against(text.replace(loose[0], " @ "), default, loose[0].startswith("under"))
        return text

    def _against(self, text: str, budget: OneOf | Amounts, is_below: bool) -> str:
        text, in_percent = re.subn(r"\bpercent\b(?: terms| wise)?", " ", text)
        name = ("shortfall" if is_below else "variance") + " percent" * bool(in_percent)
        mark = self.legend.mark(Aggregate(name, against=budget), name)
        sign = " positive" * bool(cues.YES_OR_NO.search(text) and not cues.ASKS.search(text))
        return " ".join(cues.without(text, re.compile(r"\b(?:variance|far)\b")).replace("@ ", f"{mark} ").split()).removesuffix("@") + (f"{mark}" if text.rstrip().endswith("@") else "") + sign

    def _counted(self, match: re.Match[str]) -> str:
        """`How many units` are a sum, and `how many invoices` a count."""
        run, more = match["run"], match["more"] or ""
        head = self._head(run)
        senses = [self.legend[mark] for mark in MARK.findall(run)]
        columns = [sense for sense in senses if isinstance(sense, Amounts)]
        is_metric = any(isinstance(sense, OneOf) and sense.column is self.ledger.metric for sense in senses)
        if is_metric or (any(not (one.is_money or one.is_price) for one in columns) and not head):
            return f"how many {more} {run}"
        sides = [*(self.ledger.sides or ()), *self.ledger.directions.values()]
        is_countable = {one.name for one in columns} <= {one.name for one in sides} or self.legend.said(self._marks(run, "N")[0]).endswith("s")
        if not senses or not (head or is_countable):
            raise Unread("the question does not say what is to be counted")
        if head and head[0] in "CS":
            return f"{more} {self._aggregate('count', self._group(head))} {run.replace(head, ' ')}"
        return f"{more} {self._aggregate('count')} {run}"

    def _averaged(self, text: str) -> str:
        average, per = _AVERAGE.search(text), _PER.search(text)
        if per and not average and not per[0].startswith("per"):
            per = None
        if average and cues.GROWTH.search(text):
            return text
        spans = self._marks(text, "S")
        how = {"weighted average": "weighted", "median": "median"}.get(average["word"], "mean") if average else "mean"
        if average and re.search(r"\bper N\d+", text):
            return text.replace(average[0], " ")
        if per or (average and spans):
            mark = per["mark"] if per else spans[0]
            text = cues.without(text.replace(per[0] if per else mark, " "), _AVERAGE)
            counted = next((one for one in self._marks(text, "A") if self.legend[one].name == "count"), None)  # type: ignore[union-attr]
            if counted:
                return f"{text} divided by {self._aggregate('count', self._group(mark))}"
            return self._before_a_name(text, self._aggregate(how, self._group(mark)))
        return _AVERAGE.sub(self._aggregate(how), text) if average else text

    def _before_a_name(self, text: str, mark: str) -> str:
        first = MARK.search(text)
        return f"{text[: first.start()]} {mark} {text[first.start() :]}" if first else f"{text} {mark}"

    def _ranked(self, match: re.Match[str]) -> str:
        """A superlative that asks for no name: `the largest invoice`, `the top three customers`."""
        run, count = match["run"], match["before"] or match["count"]
        head, wants_largest = self._head(run), bool(cues.HIGHEST.fullmatch(match["word"]))
        if match["rank"] or match["is_count"]:
            raise Unread(f"“{match['rank'] or match['word']}” was not understood here")
        if head and head[0] == "C" and not (count or self._marks(run.partition(head)[2], "NF")) or count:
            group = self._group(head) if head else self.ledger.document or self.ledger.each_row
            if isinstance(group, Span):
                raise Unread("the question asks for several periods")
            top = self.legend.mark(Top(group, number_of(count or "1"), wants_largest), match["word"])
            return f"{top} {run.replace(head, ' ') if head and head[0] == 'C' else run}"
        return f"{self._aggregate('max' if wants_largest else 'min')} {run}"

    def _plain(self, text: str) -> str:
        """With every word of counting, averaging and ranking as a mark."""
        text = _COUNTING.sub(self._counted, text)
        text = re.sub(
            rf"\b(more|fewer)(?={_RUN})",
            lambda more: f"{more[1]} {self._aggregate('count')}" if self._counts_rows(more["run"]) else more[1],
            text,
        )
        text = _RANKING.sub(self._ranked, self._averaged(" ".join(text.split())))
        text = re.sub(
            r"\b(?:(latest|last)|earliest|first)(?= [VRNF]\d|$)",
            lambda word: self.legend.mark(Newest(not word[1]), word[0]),
            " ".join(text.split()),
        )
        text = re.sub(r"\b(?:by|per|for each|each) (C\d+)(?! V)", lambda by: self._broken_down(by, text), text)
        return " ".join(re.sub(r"\bD\d+\b|\bdistinct\b", " ", text).split())

    def _broken_down(self, by: re.Match[str], text: str) -> str:
        if self.legend.said(by[1]).endswith("s"):
            return by[0]
        raise Unread(f"an answer is one number or name, and not one for each {self.legend.said(by[1])}")

    def _counts_rows(self, run: str) -> bool:
        found = MARK.findall(run)
        return any(map(self._is_kind_of_row, found)) and not self._marks(run, "NFA")

    def _is_whole(self, reading: Request | Comparison, text: str) -> bool:
        """Whether it has every mark, and divides only where the question does."""
        sides = [reading] if isinstance(reading, Request) else [reading.left, reading.right]
        requests = [side for side in sides if isinstance(side, Request)]
        used = {token for one in requests if one.measure for name in names(one.measure) for token in name.tokens}
        divides = any(isinstance(one.measure, Arithmetic) and one.measure.operator == "divide" for one in requests)
        may_divide = IS_SHARE.search(text) or re.search(r"\b(?:per|ratio|divided|times|multiple)\b|/", text)
        return used >= set(MARK.findall(text)) and (bool(may_divide) or not divides)

    def _as_share(self, text: str) -> str:
        """`In` and `from` part a share from its whole only where no verb does. Rows are counted."""
        share = re.search(rf"{IS_SHARE.pattern}(?: of)?{_RUN}", text)
        if not share or MOVES.search(text):
            return text
        head = self._head(share["run"])
        is_by_value = self._marks(text, "NFA") or any(self.legend[mark] for mark in self._marks(text, "X"))
        if not is_by_value and (self._counts_rows(share["run"]) or head and head[0] == "C"):
            is_distinct = head and head[0] == "C"
            count = self._aggregate("count", self._group(head) if head and is_distinct else None)
            run = share["run"].replace(head, " ") if head and is_distinct else share["run"]
            text = f"{text[: share.start('run')]} {count} {run} {text[share.end() :]}"
        before, after = text[: share.start()], text[share.start() :]
        after = re.sub(r"\b(?:had|have|has)\b", "were", after)
        if verb := _VERB_OF_A_SHARE.search(after):
            after = re.sub(r"\b(?:in|from)\b", "for", after[: verb.start()]) + after[verb.start() :]
        return " ".join(f"{before} {after}".split())

    def _requests(self, text: str) -> Iterator[Request]:
        text = self._as_share(self._plain(text))
        if not MARK.search(text):
            text = f"{text} {self.legend.mark(Flow('any', 'amount'))}" if cues.TOTAL.search(text) else text
        text = re.sub(r"\bover\b(?! @p)", "for", text) if not MOVES.search(text) else text
        found = [request for request in self.reader.requests(text) if request.measure and self._is_whole(request, text)]
        if not found:
            raise Unread("the question does not say what is to be worked out")
        yield found[0]

    def _pick(self, text: str, group: Group, gives_value: bool = False, claimed: OneOf | None = None) -> Iterator[Pick]:
        ranking = _RANKING.search(text)
        if ranking and (ranking["before"] or ranking["count"]):
            raise Unread("an answer is one number or name, and not several")
        text = text.replace(ranking[0], self._ranked_by(ranking, group), 1) if ranking else text
        for choice in self._choices(text, ranking):
            yield Pick(choice, group, gives_value, claimed)

    def _ranked_by(self, ranking: re.Match[str], group: Group) -> str:
        """`The most invoices` are counted, and `the largest invoice` is one row."""
        run, word = ranking["run"], ranking["word"]
        if ranking["is_count"] or (word in ("most", "fewest", "least") and self._counts_rows(run)):
            return f"{self._aggregate('count')} {run}"
        head = self._head(run)
        if word in ("most", "fewest") and head and head[0] == "C":
            return f"{self._aggregate('count', self._group(head))} {run.replace(head, ' ')}"
        marks = MARK.findall(run)
        is_one = marks and self._is_kind_of_row(marks[-1]) and not self.legend.said(marks[-1]).endswith("s")
        is_single = ranking["single"] or "single" in run or (is_one and "total" not in run)
        if is_single and group not in (self.ledger.document, self.ledger.each_row):
            return f"{self._aggregate('max' if cues.HIGHEST.fullmatch(word) else 'min')} {run}"
        return run

    def _choices(self, text: str, ranking: re.Match[str] | None) -> Iterator[Choice]:
        word = ranking["word"] if ranking else text
        is_lowest = bool(cues.LOWEST.search(word) or word == "bottom" or not ranking and cues.LESS.search(text))
        as_rate = " in percent" * bool(re.search(r"\b(?:fast|slow|quick)(?:er|est)\b", word))
        only_one = not ranking and not (cues.MORE.search(text) or cues.LESS.search(text))
        rest = re.sub(r"\b(?:among|or|than|which|who|whose|growing)\b", lambda w: "growth" * (w[0] == "growing"), text)
        rest = cues.without(re.sub(rf"\b(?:{cues.SHARE}) of\b", " ", rest), cues.MORE, cues.LESS)
        if not MARK.search(rest):
            rest += f" {self.legend.mark(Flow('any', 'amount'))}"
        for request in self._requests(rest + as_rate):
            falls = request.operation in CHANGES and bool(cues.FALL.search(text))
            rank = _RANKS[ranking["rank"]] if ranking and ranking["rank"] else 1
            yield Choice(request, "records", is_lowest == falls, rank=rank, only_one=only_one)

    def _listed(self, text: str, listed: re.Match[str]) -> Iterator[Listed]:
        marks = re.findall(r"[VN]\d+|@p\d+", listed["options"])
        ranking = _RANKING.search(text.replace(listed[0], " "))
        options = []
        for mark in marks:
            own = text.replace(listed[0], " ".join([mark, *self._marks(listed[0], "F")]))
            own = own.replace(ranking["word"], self._aggregate("count") if ranking["word"] == "most" and self._counts_rows(ranking["run"]) else " ", 1) if ranking else re.sub(rf"\b(?:more|fewer)(?={_RUN})", lambda more: f"{more[0]} {self._aggregate('count')}" if self._counts_rows(more["run"]) else more[0], own)
            own = re.sub(r"\b(?:which|what) [CS]\d+", " ", own)
            choice = next(self._choices(own, ranking))
            sense = None if mark[0] == "@" else self.legend[mark]
            name = sense.column.values[min(sense.codes)] if isinstance(sense, OneOf) and len(sense.codes) == 1 else getattr(sense, "name", self.legend.said(mark))
            options.append((name, choice.request))
        yield Listed(choice, tuple(options))

    def _asked_column(self, which: re.Match[str], text: str) -> tuple[Group | Timeline, str] | None:
        """What a `which` asks for, and the text without the words that say so."""
        word, run = which["word"], which["run"]
        rest = text.replace(which[0], f" {run} ", 1)
        first = next(iter(self._marks(run, "CRSD")), None)
        if first and word in ("which", "what"):
            head = first if first[0] in "SD" else self._head(run.partition(" of ")[0] or run) or first
            sense = self.legend[head]
            return sense if isinstance(sense, Timeline) else self._group(head), rest.replace(head, " ", 1)
        ranking = _RANKING.search(text)
        head = self._head(ranking["run"]) if ranking else None
        if word == "when":
            if self.timeline is None:
                raise Unread("the list has no dates or periods")
            is_period = ranking and not (self._counts_rows(ranking["run"]) or "single" in ranking[0]) or head and head[0] == "S"
            span = {3: "quarter", 12: "year"}.get(self.timeline.step, "month")
            return (self._group(head) if head and head[0] == "S" else Span(span), rest.replace(head or "@@", " ")) if is_period else (self.timeline, rest)
        named = head if head and head[0] in "CS" else next(iter(self._marks(text, "C")), None) if not ranking else None
        if word in ("who", "whose"):
            is_party = named and isinstance(sense := self.legend[named], Labels) and sense.says("party")
            return (self._group(named), rest.replace(named, " ", 1)) if named and is_party else (self._party(text), rest)
        if word == "where":
            places = self.ledger.saying("place")
            return (places[0], rest) if places else None
        if word == "which" and (named or self._counts_rows(run) or (head and head[0] == "R")):
            mark = named or head or self._marks(run, "V")[-1]
            return self._group(mark), rest.replace(named, " ", 1) if named else rest
        return None

    def _which(self, text: str) -> Iterator[Query]:
        ranks = _RANKING.search(text) or _COMPARES.search(text) or MOVES.search(text)
        listed = _LISTED.search(text)
        if listed and ranks and not re.search(r"\bhow (?:much|many)\b", text) and (" or " in listed[0] or _WHICH.search(text)):
            yield from self._listed(text, listed)
            return
        if named := _WHAT_IS.match(text):
            column = self.legend[named["mark"]]
            found = (column, text[named.end() :]) if isinstance(column, Labels | Timeline) else None
        else:
            found = next(filter(None, (self._asked_column(which, text) for which in _WHICH.finditer(text))), None)
        if found is None:
            return
        group, rest = found[0], " ".join(found[1].split())
        is_signed = any(self.legend[mark].against for mark in self._marks(text, "A"))  # type: ignore[union-attr]
        if (ranks or is_signed) and not isinstance(group, Timeline) and not named:
            yield from self._pick(rest, group)
        elif not isinstance(group, Span):
            rest = _RANKING.sub(lambda top: top[0].replace(top["word"], f"{top['word']} 1", 1), rest)
            yield from (Detail(request, group) for request in self._requests(rest))
        elif self.timeline:
            yield from (Detail(request, self.timeline) for request in self._requests(rest))

    def _best(self, text: str) -> Iterator[Pick]:
        """`Our best month`, `the highest monthly total`, `the top product`: no `which`, and still a choice."""
        ranking = _RANKING.search(text)
        if not ranking or ranking["before"] or ranking["count"] or IS_SHARE.search(text):
            return
        head = self._head(ranking["run"]) or next(iter(self._marks(text, "S")), None)
        wants_amount = bool(re.search(r"\bhow (?:much|many|big|large)\b", text))
        if head and head[0] in "CS":
            is_last = not self._marks(text.partition(head)[2].partition(" by ")[0].partition(" for ")[0], "NF")
            is_named = is_last and not self._marks(text[: ranking.start()], "NF") and not self.legend.said(head).endswith(("ly", "annual")) and head in ranking["run"]
            claimed = next((one for mark in self._marks(text, "V") if isinstance(one := self.legend[mark], OneOf) and one.column is self.legend[head]), None)
            if cues.YES_OR_NO.search(text) and not cues.ASKS.search(text):
                return
            if head[0] == "S" or is_named and not wants_amount or ranking["rank"]:
                rest = re.sub(rf"(?:\b(?:in|for|an?|any|per|single|one) )*{head}\b", " ", text)
                yield from self._pick(" ".join(rest.split()), self._group(head), wants_amount or not is_named, claimed)
        elif self.ledger.is_periodic and self.timeline and (self.ledger.metric or self._names_a_level(text)) and not head:
            yield from self._pick(text, Span({3: "quarter", 12: "year"}.get(self.timeline.step, "month")), True)

    def _names_a_level(self, text: str) -> bool:
        senses = (self.legend[mark] for mark in self._marks(text, "N"))
        return any(not isinstance(sense, Amounts) or sense.says("stock") for sense in senses)

    def _claim(self, text: str) -> Iterator[Pick]:
        """`Was Acme our largest customer?`"""
        ranking = _RANKING.search(text)
        heads = self._marks(ranking["run"], "C") if ranking else []
        for mark in self._marks(text, "V") if ranking else []:
            sense = self.legend[mark]
            if isinstance(sense, OneOf) and (not heads or sense.column is self.legend[heads[-1]]):
                rest = " ".join(token for token in text.split() if token not in (mark, *heads[-1:]))
                yield from self._pick(rest, sense.column, claimed=sense)
                return

    def _thresholds(self, text: str) -> dict[str, Beyond]:
        return {mark: sense for mark in self._marks(text, "V") if isinstance(sense := self.legend[mark], Beyond)}

    def _is_of_rows(self, text: str, threshold: str) -> bool:
        """In `an invoice over $5,000`, the threshold is for each row, and not for their sum."""
        before = MARK.findall(text.partition(threshold)[0])
        return bool(before and self._is_kind_of_row(before[-1]) and not re.search(r"\btotal\w*", text)) or bool(re.search(r"\b(?:any|single|there)\b", text))

    def _census(self, text: str) -> Iterator[Census]:
        counting, thresholds = _COUNTING.search(text), self._thresholds(text)
        head = self._head(counting["run"]) if counting else None
        if not counting or not head or head[0] not in "CS":
            return
        group = self._group(head)
        is_signed = any(self.legend[mark].against for mark in self._marks(text, "A"))  # type: ignore[union-attr]
        sign = re.search(r"\b(?:positive|negative)\b", text)
        if is_signed or sign:
            thresholds = {sign[0] if sign else "@@": Beyond(None, "<" if sign and sign[0] == "negative" else ">", 0)}
        elif not thresholds or (isinstance(group, Labels) and group.is_unique) or any(
            self._is_of_rows(text, mark) or (one.column and one.column.is_rate) for mark, one in thresholds.items()
        ):
            return
        rest = " ".join(token for token in text.replace(counting[0], counting["run"]).split() if token not in (head, *thresholds))
        columns = " ".join(self.legend.mark(one.column) for one in thresholds.values() if one.column)
        yield from (Census(request, group, tuple(thresholds.values())) for request in self._requests(f"{rest} {columns} {self.legend.mark(Flow('any', 'amount'))}"))

    def _yes_or_no(self, text: str) -> Iterator[Query]:
        if _RANKING.search(text) and not self._thresholds(text) and " than " not in text:
            yield from self._claim(text)
            return
        thresholds = self._thresholds(text)
        if len(thresholds) == 1 and not self._is_of_rows(text, next(iter(thresholds))):
            [(mark, threshold)] = thresholds.items()
            column = self.legend.mark(threshold.column) if threshold.column else ""
            currency = self.legend.mark(Amount("", currency=threshold.currency)) if threshold.currency else ""
            count = self._aggregate("count") if self._counts_rows(text.partition(mark)[2]) and not (column or currency) else ""
            percent = " in percent" * bool(threshold.is_percent and MOVES.search(text))
            # The reader's comparisons are strict, so `at least` starts just below its number.
            limit = threshold.value + {"≥": -1e-9, "≤": 1e-9}.get(threshold.sign, 0) * max(abs(threshold.value), 1)
            falls = bool(cues.FALL.search(text))
            for request in self._requests(text.replace(mark, f"{count} {column} {currency}") + percent):
                yield Comparison("greater", request, Number(-limit if falls else limit, threshold.is_percent), (threshold.sign in "<≤") != falls)
        elif _COMPARES.search(text) or MOVES.search(text):
            plain = self._plain(text)
            yield from [one for one in yes_or_no(plain, self.reader) if self._is_whole(one, plain)][:1]
        else:
            yield from map(Existence, self._requests(f"{text} {self._aggregate('count')}"))

    def _differences(self, text: str) -> list[Comparison]:
        if not re.search(r"\b(?:than|between|versus|exceed\w*|ahead of|behind|against|compared?)\b", text):
            return []
        plain = self._plain(text)
        if " than " not in plain and not MOVES.search(plain.replace("difference", "")):
            plain = re.sub(r"(?:\bdifference )?(.*) (?:versus|against|compared? (?:to|with)) ", r"\1 than ", plain)
        return [one for one in differences(plain, self.reader) if self._is_whole(one, plain)][:1]

    def query(self, text: str) -> Query:
        """Raises Unread."""
        text = self._variance(text)
        if re.match(r"(?:and |so |ok )?(?:is|are|was|were|did|does|has|have|had|do)\b", text) and not cues.ASKS.search(text) and not _LISTED.search(text):
            found: list[Query] = list(self._yes_or_no(text))
        else:
            found = [*self._census(text)] or [*self._which(text)] or [*self._best(text)] or [*self._differences(text)] or [*self._requests(text)]
        if not found:
            raise Unread("the question does not say what is to be compared")
        return found[0]
