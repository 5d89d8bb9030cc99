"""Words that say how rows become one number, as marks: `how many`, `average`, `largest`, `over budget`."""

import re
from dataclasses import replace
from itertools import dropwhile, takewhile

from ltmm.answering.question import cues
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import Newest, OneOf, Top, any_of
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import MARK, PERIOD, Legend, dropping, marks
from ltmm.answering.records.names import is_of_side
from ltmm.answering.records.patterns import BY_A_MEASURE, COUNTING, IS_SHARE, MOVES, RANKING, RUN, number_of
from ltmm.answering.records.queries import Group
from ltmm.answering.records.senses import Aggregate, Noun, TimeUnit
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.words import FLOWS, NOUNS, key

_AVERAGE = re.compile(r"\b(?:weighted average|average[ds]?|averaging|mean|median)\b")
_AVERAGES = {"weighted average": "weighted", "median": "median"}
_PER = re.compile(r"\b(?P<word>per|each|an?|every) (?:(?<=per )V\d+ (?=[CR]))?(?P<mark>[SCRV]\d+)")
_MORE = re.compile(rf"\b(?:more|fewer)(?={RUN})")
_NEWEST = re.compile(r"\b(?:(?P<last>latest|last)|earliest|first)(?= [VRNF]\d|$)")
_FOR_EACH = re.compile(r"\b(?:by|per|for each|each) (?P<mark>C\d+)(?! V)")
_AGAINST_A_BUDGET = re.compile(
    r"\b(?:(?P<below>under|below|behind|short of|within|shortfall (?:to|against|versus))|over|above|ahead of"
    r"|(?P<worse>miss(?:ed)?|worse than)|(?P<better>beat|hit|me?et|reach(?:ed)?|achieved?|better than)"
    r"|(?P<kept>(?<!up )(?<!down )on(?= B\b))"
    r"|exceed\w*|versus|against|compared? (?:to|with)|(?:variance|difference|gap) (?:to|from|of))"
    r"(?: (?:the|its|their|our))?(?P<between>(?: [VNF]\d+| @p\d+)*?) (?P<mark>B)\b|\bB (?:variance|versus)\b"
)
_MEETS = re.compile(r"within|on\b|hit|me?et|reach|achiev")
_JUDGES = re.compile(r"(?:is|are|was|were|(?:which|how many) \w+ (?:is|are|was|were))\b")
_USED_UP = re.compile(rf"{IS_SHARE.pattern}.*\bB\b.* (?:used?|using|achieved?|reach(?:ed)?|hit|F\d+)\b")
_VARIANCE = re.compile(r"\b(?:variance|overspen[dt]|(?P<below>underspen[dt]|shortfall))\b")
_FRONTED = re.compile(r"(?:in|for|within|at|during) (?P<place>[^,]+?)(?: ,)? (?=what $|$)")
_BEFORE_THE_PART = re.compile(r"\b(?P<whole>R\d+) (?:(?:used?|by|with) )*(?=V\d+$)")
_VERB_OF_A_SHARE = re.compile(r"\b(?:is|are|was|were|did|do|does|came|comes?|went|goes)\b")


class Aggregates:
    def __init__(self, legend: Legend, ledger: Ledger) -> None:
        self.legend, self.ledger = legend, ledger

    def mark(self, name: str, per: Group | None = None) -> str:
        return self.legend.mark(Aggregate(name, per), name)

    def head(self, run: str) -> str:
        """What a run of marks speaks of, if anything: `customers` in `Enterprise plan customers`."""
        columns = [value.column for value in self.legend.found(run, OneOf).values()]
        nouns = [mark for mark in marks(run, "CR") if self.legend[mark] not in columns]
        # Of nouns in a row the last counts, as in `customer invoices`, but `journal entries` are journals.
        first = list(takewhile(nouns.__contains__, dropwhile(lambda mark: mark not in nouns, marks(run))))
        if len(first) > 1 and self.legend[first[-1]] == Noun() and first[-2][0] == "R":
            first.pop()
        # In `how many customers order`, the last is a verb.
        if [self.legend.said(mark).endswith("s") for mark in first] == [True, False]:
            first.pop()
        return (marks(run, "S") or first or [""])[-1]

    def is_kind_of_row(self, mark: str) -> bool:
        """`Invoices` and `credit memos` may be values of a column of types."""
        sense = self.legend[mark]
        if isinstance(sense, OneOf):
            is_type = sense.column.says("type") and sense.column is not self.ledger.kinds
            return is_type and not self.ledger.scenario
        return isinstance(sense, Noun)

    def is_one_row(self, mark: str) -> bool:
        """`Invoice` and `sale` are, and their plurals are not."""
        word = self.legend.said(mark)
        return not word.endswith("s") and (self.is_kind_of_row(mark) or key(word) in NOUNS["one"])

    def counts_rows(self, run: str) -> bool:
        return any(map(self.is_kind_of_row, marks(run))) and not marks(run, "NFA")

    def group(self, mark: str) -> Group:
        sense = self.legend[mark]
        if isinstance(sense, Labels | TimeUnit):
            return sense
        is_row = isinstance(sense, Noun) and not sense.column
        return self.ledger.document if self.ledger.document and not is_row else self.ledger.each_row

    def quantity_of(self, run: str) -> str:
        """The mark for the column of quantities, if the run names goods: `helmets` are so many units."""
        ledger, values = self.ledger, list(self.legend.found(run, OneOf).values())
        is_goods = values and not (
            self.head(run) or marks(run, "NF") or self.counts_rows(run) or ledger.people
        )
        if not (is_goods and ledger.quantity) or values[-1].column.says("status"):
            return ""
        # Only a product comes in cases, and `matinees` are no tickets.
        if ledger.quantity.says("things") and not values[-1].column.says("thing"):
            return ""
        return self.legend.mark(ledger.quantity)

    def count_of(self, run: str) -> str:
        """The run as a count: of a column's different values if it names one, and else of rows."""
        head = self.head(run)
        if head[:1] in ("C", "S"):
            return f" {self.mark('count', self.group(head))} {dropping(run, head)} "
        return f" {self.mark('count')} {run} "

    def _usage(self, spelt: str, budget: OneOf | AmountColumn) -> str | None:
        """`What percent of B is used?`, where `B` stands for a budget or a limit."""
        if not _USED_UP.search(spelt):
            return None
        usage = self.legend.mark(Aggregate("usage", against=budget), "used")
        return dropping(cues.without(spelt.replace("B", usage), IS_SHARE), "used", "using")

    def has_a_sign(self, text: str) -> bool:
        """`Over budget` is a variance above nothing."""
        return any(one.against for one in self.legend.found(text, Aggregate).values())

    def admits_a_tie(self, text: str) -> bool:
        return any(one.admits_a_tie for one in self.legend.found(text, Aggregate).values())

    def is_of_costs(self, text: str, if_unknown: bool = False) -> bool:
        """Whether less is better."""
        ledger = self.ledger
        for value in self.legend.found(text, OneOf).values():
            if value.column in ledger.subjects:
                return is_of_side(value.column.values[min(value.codes)], "out", ledger.glossary)
        said = key(" ".join(map(self.legend.said, marks(text, "NF"))))
        sides = [side for side in ("out", "in") if FLOWS[side]["firm"].within(said)]
        titled = [side for side in ("out", "in") if FLOWS[side]["firm"].within(ledger.title)]
        side = next(iter(sides), ledger.side) or (titled[0] if len(titled) == 1 else None)
        return side == "out" if side else if_unknown

    def against_a_budget(self, text: str) -> str:
        """`Over budget` is one figure, with a sign."""
        for mark, column in self.legend.found(text, AmountColumn).items():
            if column.says("ceiling") and (usage := self._usage(re.sub(rf"\b{mark}\b", "B", text), column)):
                return usage
        scenario = self.ledger.scenario
        budgets: dict[str, OneOf | AmountColumn] = {
            mark: value
            for mark, value in self.legend.found(text, OneOf).items()
            if scenario and value.column is scenario and value.codes != scenario.meaning("actual")
        }
        budgets |= {
            mark: one for mark, one in self.legend.found(text, AmountColumn).items() if one.says("budget")
        }
        if len(budgets) == 1:
            [(mark, budget)] = budgets.items()
            spelt = re.sub(rf"\b{mark}\b", "B", text)
            found = _AGAINST_A_BUDGET.search(spelt) or _VARIANCE.search(spelt)
        else:
            planned = OneOf(scenario, scenario.meaning("budget")) if scenario else None
            usual = planned or self.ledger.amount_saying("budget")
            if budgets or not usual or len(PERIOD.findall(text)) > 1 or " between " in text:
                return text
            budget, spelt, found = usual, text, _VARIANCE.search(text)
        is_kept = found and found.groupdict().get("kept")
        if not found or (is_kept and not _JUDGES.match(text)):
            return self._usage(spelt, budget) or text
        # What is `on budget` is a cost unless the list says otherwise, and what is `on target` is none.
        is_a_limit = is_kept and self.is_of_costs(text, if_unknown="budget" in self.legend.said(mark))
        is_below = found["below"] or found.groupdict().get("better" if self.is_of_costs(text) else "worse")
        name = "shortfall" if is_below or is_a_limit else "variance"
        is_in_percent, is_met = "percent" in text.split(), bool(_MEETS.match(found[0]))
        variance = Aggregate(name, against=budget, is_in_percent=is_in_percent, admits_a_tie=is_met)
        aggregate = self.legend.mark(variance, found[0])
        text = spelt.replace(found[0], f"{aggregate} {found.groupdict().get('between') or ''}", 1)
        return dropping(text, "B", "percent", "terms", "variance", "far", "versus")

    def _counted(self, match: re.Match[str]) -> str:
        """`How many units` are a sum, and `how many invoices` a count."""
        run, more, ledger = match["run"], match["more"] or "", self.ledger
        head, columns = self.head(run), self.legend.found(run, AmountColumn)
        is_metric = any(value.column is ledger.metric for value in self.legend.found(run, OneOf).values())
        is_quantity = any(column.may_be_counted for column in columns.values())
        if is_metric or (is_quantity and not head):
            return f"how many {more} {run}"
        if quantity := self.quantity_of(run):
            return f"how many {more} {quantity} {run}"
        are_plural = all(self.legend.said(mark).endswith("s") for mark in columns)
        # `Different freelancers` are not the rows of the account `Freelancers`.
        if not marks(run) or not (head or (are_plural and "distinct" not in run)):
            raise Unread("the question does not say what is to be counted")
        return f"{more} {self.count_of(run)}"

    def _in_bulk(self, match: re.Match[str]) -> str:
        """`How much wheat` is so many tonnes, unless a word for money says otherwise."""
        quantity = self.ledger.quantity
        is_bulk = quantity and quantity.says("unit of measure") and not marks(match.string, "NFX")
        return f"{self.quantity_of(match[0])} {match[0]}" if is_bulk else match[0]

    def _averaged(self, text: str) -> str:
        average, per, spans = _AVERAGE.search(text), _PER.search(text), marks(text, "S")
        if average and cues.GROWTH.search(text):
            return text
        if average and re.search(r"\bper N\d+", text):
            return _AVERAGE.sub(" ", text)
        how = _AVERAGES.get(average[0], "mean") if average else "mean"
        # In a monthly payroll, one person's month is one row.
        is_monthly = self.ledger.timeline and self.ledger.timeline.step == 1 and self.ledger.people
        is_of_one = per and (per["mark"][0] == "V" or self.legend[per["mark"]] is self.ledger.people)
        if average and per and is_monthly and is_of_one and list(map(self.legend.said, spans)) == ["monthly"]:
            rest = dropping(text.replace(per[0], " ".join(marks(per[0], "V"))), *spans)
            return _AVERAGE.sub(self.mark(how), rest)
        is_per = per and (per["mark"][0] != "V" or self.is_kind_of_row(per["mark"]))
        is_said = per and (per["word"] == "per" or (per["word"] == "a" and per["mark"][0] == "S"))
        if per and is_per and (average or is_said):
            mark, rest = per["mark"], text.replace(per[0], " ".join(marks(per[0], "V")))
        elif average and spans and not self.legend.said(spans[0]).endswith("s"):
            mark, rest = spans[0], dropping(text, spans[0])
        else:
            return _AVERAGE.sub(self.mark(how), text)
        rest = cues.without(rest, _AVERAGE)
        if any(one.name == "count" for one in self.legend.found(rest, Aggregate).values()):
            return f"{rest} divided by {self.mark('count', self.group(mark))}"
        aggregate = self.mark(how, self.group(mark))
        return MARK.sub(rf"{aggregate} \g<0>", rest, count=1) if marks(rest) else f"{rest} {aggregate}"

    def _extreme(self, match: re.Match[str]) -> str:
        """A superlative that asks for no name: `the largest invoice`, `the top three customers`."""
        run, count = match["run"], match["before"] or match["count"]
        head, wants_largest = self.head(run), bool(cues.HIGHEST.fullmatch(match["word"]))
        if match["rank"] or match["is_count"] or head[:1] == "S":
            raise Unread(f"“{match['rank'] or match['word']}” was not understood here")
        if not count and head[:1] != "C":
            return f"{self.mark('max' if wants_largest else 'min')} {run}"
        group = self.group(head) if head else self.ledger.document or self.ledger.each_row
        assert isinstance(group, Labels)
        top = self.legend.mark(Top(group, number_of(count or "1"), wants_largest), match["word"])
        return f"{top} {dropping(run, head) if head[:1] == 'C' else run}"

    def with_counts(self, text: str) -> str:
        """`More invoices` are counted, unless it is `by value`."""
        if BY_A_MEASURE.search(text):
            return text

        def counted(more: re.Match[str]) -> str:
            count = self.mark("count")
            return f"{more[0]} {count}" if self.counts_rows(more["run"]) else more[0]

        return _MORE.sub(counted, text)

    def _by_number(self, text: str) -> str:
        """Goods that are sold are so many units, and anything else so many rows."""
        is_sold = any(key(self.legend.said(mark)) in FLOWS["in"]["firm"] for mark in marks(text, "NF"))
        may_be_goods = (is_sold or self.ledger.is_periodic) and not marks(text, "R")
        return (self.quantity_of(" ".join(marks(text, "V"))) if may_be_goods else "") or self.mark("count")

    def marked(self, text: str) -> str:
        is_share_of_rows = IS_SHARE.search(text) and marks(text, "R") and not marks(text, "NF")
        is_counted = self.legend.found(text, Aggregate) or is_share_of_rows
        text = re.sub(r"(?:, )?by_count(?: ,)?", "" if is_counted else self._by_number(text), text)
        text = re.sub(r"how many(?= (?:more |fewer )?X\d)", "how much", text)
        text = re.sub(r"(?<=how much )V\d+", self._in_bulk, text)
        text = self.with_counts(" ".join(COUNTING.sub(self._counted, text).split()))
        text = " ".join(RANKING.sub(self._extreme, " ".join(self._averaged(text).split())).split())
        text = _NEWEST.sub(lambda word: self.legend.mark(Newest(not word["last"]), word[0]), text)
        for each in _FOR_EACH.finditer(text):
            if not (word := self.legend.said(each["mark"])).endswith("s"):
                raise Unread(f"an answer is one number or name, and not one for each {word}")
        return dropping(text, "distinct", *marks(text, "D"))

    def as_share(self, text: str) -> str:
        """A share of `invoices` is of their number. `In` parts it from its whole only where no verb does."""
        share = re.search(rf"{IS_SHARE.pattern}(?: of)?{RUN}", text)
        if not share or MOVES.search(text):
            return text
        before, after, run = text[: share.start()], text[share.start() :], share["run"]
        # In `in the West, what share of sales was seating?`, the whole is the West's.
        if (fronted := _FRONTED.match(before)) and run:
            before, after = before[fronted.end() :], after.replace(run, f"{run} for {fronted['place']}", 1)
        if not marks(text, "NFAX") and (self.counts_rows(run) or self.head(run)[:1] == "C"):
            # `All orders` take in the cancelled ones.
            whatever = self.ledger.statuses if "all" in run.split() else []
            every = " ".join(self.legend.mark(replace(any_of(one), is_optional=True)) for one in whatever)
            after = after.replace(run, self.count_of(f" {every}{run}"), 1)
        after = re.sub(
            r"\b(?:had|have|has|go|ran|runs?|sits?|sat|(?:relate|belong)s?|landed)\b", "were", after
        )
        if not _VERB_OF_A_SHARE.search(after) and not marks(before):
            after = _BEFORE_THE_PART.sub(r"\g<whole> were ", " ".join(after.split()))
        if verb := _VERB_OF_A_SHARE.search(after):
            whole, part = re.sub(r"\b(?:in|from)\b", "for", after[: verb.start()]), after[verb.start() :]
            # A part that is only a period is the same figure in that period.
            if PERIOD.search(part) and not (marks(part) or PERIOD.search(whole) or marks(before)):
                part = f"was {' '.join(marks(whole))} {part.partition(' ')[2]}"
            after = whole + part
        return " ".join(f"{before} {after}".split())
