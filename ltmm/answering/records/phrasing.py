"""Runs of marks that make one condition, such as `excluding V2 and V3`, and words that make none."""

import re
from dataclasses import replace

import numpy as np

from ltmm.answering.language.glossary import Term
from ltmm.answering.question import cues
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import Beyond, During, OneOf, any_of
from ltmm.answering.records.derived import around_deductions, with_tax
from ltmm.answering.records.legend import marks
from ltmm.answering.records.patterns import IS_SHARE, MOVES, NUMBER, number_of
from ltmm.answering.records.periods import TimeWords
from ltmm.answering.records.rewriting import Rewriter
from ltmm.answering.records.senses import Flow
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.thresholds import Thresholds
from ltmm.answering.records.words import HEADERS, SIDES, key

# A dash subtracts only between columns, and joins only periods.
_PUNCTUATION = re.compile(r"[()\[\];=]|(?<![N@p\d]\d) - | - (?![N@])")
_ALL_OF = re.compile(rf"\b(?:all|our|the) (?P<count>{NUMBER}) (?P<mark>C\d+)")
_WHATEVER = re.compile(r"\b(?:whatever|all|any|every)(?: the| their| its)? (?P<mark>C\d+)")
_LACKING = re.compile(r"\b(?P<word>lacking|excluding) (?P<mark>[CN]\d+)\b(?! V)")
_HAVING = re.compile(r"\b(?:with|ha[sd]|have|used?|using|carry) (?:an?|any) (?P<mark>C\d+)\b(?! (?:of )?V)")
# What was `lost to refunds` did not fall.
_LOST_TO = re.compile(r"\blos[et]\b(?P<what>(?:(?!from ).)*?) (?:to|through) (?=[VN]\d)")
_EXCLUSION = re.compile(
    r"\b(?P<word>excluding|not|lacking|before|including|netting|after)"
    r"(?: (?:the|an?|any|all|in|for|from|to|been|be|yet|of|C\d+))*"
    r" (?P<marks>[VN]\d+(?:(?: [CR]\d+)?(?: (?:,|and|or|the))+ [VN]\d+)*)(?: (?P<next>V\d+))?"
)


class Phrasing(Rewriter):
    def _all_of(self, match: re.Match[str]) -> str:
        """`All four regions` chooses nothing, if there are four."""
        is_all = len(self.legend[match["mark"]].values) == number_of(match["count"])
        return f"all {match['mark']}" if is_all else match[0]

    def _link(self, match: re.Match[str]) -> str:
        """In `what share of costs came in Q4`, nothing comes in."""
        words = self.legend.said(match[0])
        return words if IS_SHARE.search(self.text) and re.fullmatch("c[ao]me in", words) else match[0]

    def _whatever(self, match: re.Match[str]) -> str:
        """`Whatever the status` lets in what is otherwise left out."""
        column = self.legend[match["mark"]]
        if column not in self.ledger.statuses:
            return match[0].replace("whatever", "all")
        return self.legend.mark(replace(any_of(column), is_optional=True))

    def _lacking(self, match: re.Match[str]) -> str:
        """`With no campaign`, `with no discount`."""
        column = self.legend[match["mark"]]
        if isinstance(column, Labels) and (column.codes < 0).any():
            return self.legend.mark(any_of(column).negated())
        if isinstance(column, AmountColumn) and match["word"] == "lacking":
            return self.legend.mark(Beyond(replace(column, values=np.nan_to_num(column.values)), "=", 0))
        return match[0]

    def _having(self, match: re.Match[str]) -> str:
        """`Orders with a discount code`."""
        column = self.legend[match["mark"]]
        return self.legend.mark(any_of(column)) if (column.codes < 0).any() else match[0]

    def _against(self, match: re.Match[str]) -> str:
        """Credit notes `against` a customer are not compared with it, as only two of a kind can be."""
        value, earlier = self.legend[match["mark"]], self.legend.found(self.text[: match.start()], OneOf)
        if not isinstance(value, OneOf) or value.column in (self.ledger.scenario, self.ledger.metric):
            return match[0]
        is_compared = any(one.column is value.column for one in earlier.values())
        return match[0] if is_compared else f"for {match['mark']}"

    def _added(self, match: re.Match[str]) -> str:
        """Values of one column that are added are one filter, so that the other filters hold for each."""
        columns = [getattr(self.legend[mark], "column", None) for mark in (match["first"], match["second"])]
        is_one = columns[0] is columns[1] and columns[0] is not self.ledger.metric
        return f"{match['first']} and " if is_one else match[0]

    def _range(self, match: re.Match[str]) -> str:
        """`Accounts 6210 to 6230` are all those between."""
        ends = list(self.legend.found(match[0], OneOf).values())
        if len(ends) < 2 or ends[0].column is not ends[1].column or MOVES.search(self.text):
            return match[0]
        column = ends[0].column
        low, high = (column.values[min(end.codes)] for end in ends)
        if not (low[0].isdigit() and high[0].isdigit() and low < high) or "ratio" in self.text:
            return match[0]
        codes = frozenset(code for code, value in enumerate(column.values) if low <= value <= high)
        return self.legend.mark(OneOf(column, codes))

    def _headcount(self, match: re.Match[str]) -> str:
        return f"count {match[0]}" if self.legend.said(match[0]) == "headcount" else match[0]

    def _of_columns(self, word: str, found: list[str]) -> str | None:
        """`Before VAT` and `after fees` are other columns, and `pay excluding bonuses` is a difference."""
        columns, words = [self.legend[mark] for mark in found], self.legend.said(found[0])
        if word in ("not", "lacking") or not all(isinstance(column, AmountColumn) for column in columns):
            return f"minus {found[0]}" if word == "excluding" and len(found) == 1 else None
        if len(columns) == 1 and columns[0].says("tax"):
            is_gross = word == "including" or (word == "after" and self.ledger.side == "out")
            return self.legend.mark(with_tax(self.ledger, columns[0], is_gross), words)
        if word == "excluding" and not any(column.says("deduction") for column in columns):
            return " ".join(f"minus {mark}" for mark in found)
        if word == "including":
            return self._including(found)
        # `Excluding fees` may mean before them or after them.
        if word not in ("before", "after", "netting"):
            return None
        amounts = around_deductions(self.ledger, columns, is_after=word != "before")
        if amounts:
            return self.legend.mark(replace(amounts, is_derived=True), words)
        # What is net may be after them already.
        if word == "before" or any(
            one.says("net") for one in self.legend.found(self.text, AmountColumn).values()
        ):
            return None
        # A margin is after the costs in any case.
        if self.legend.found(self.text, Term) and self.ledger.flowing("out") == columns:
            return " "
        main, is_named = self.ledger.main, set(marks(self.text, "NF")) - set(found)
        if not is_named and (main is None or main in columns):
            return None
        whole = "" if is_named or main is None else self.legend.mark(main)
        return " ".join([whole, *(f"minus {mark}" for mark in found)])

    def _including(self, found: list[str]) -> str:
        """A total may hold them already."""
        others = [
            one for mark, one in self.legend.found(self.text, AmountColumn).items() if mark not in found
        ]
        if not others and marks(self.text, "F") and self.ledger.main:
            others = [self.ledger.main]
        if len(others) != 1 or others[0].says("version"):
            raise Unread(f"the list does not say which amounts include “{self.legend.said(found[0])}”")
        return " ".join(f"plus {mark}" for mark in found)

    def _side(self, match: re.Match[str]) -> str:
        """Among all contacts, `suppliers` are those on whom money is spent."""
        ledger, word = self.ledger, self.legend.said(match[0])
        is_mixed = self.legend[match[0]].key in HEADERS["any party"] and key(word) in HEADERS["trading party"]
        sides = [side for side in SIDES if is_mixed and key(word) in SIDES[side]]
        if not sides or ledger.side == sides[0]:
            return match[0]
        if not (ledger.accounts or ledger.kinds or ledger.directions):
            raise Unread(f"the list does not say who is a {word}")
        return f"{self.legend.mark(Flow(sides[0], word, is_firm=False), word)} {match[0]}"

    def _exclusion(self, match: re.Match[str]) -> str:
        """`Excluding void invoices` leaves credit notes in, and `non-billable travel` is travel."""
        word, values, columns = match["word"], marks(match["marks"], "V"), marks(match["marks"], "N")
        parts = [self._of_rows(word, values)] if values else []
        parts += [self._of_columns(word, columns)] if columns else []
        conditions = " ".join(map(str, parts)) if all(parts) else None
        following = self.legend[match["next"]] if match["next"] else None
        is_a_noun = isinstance(following, OneOf) and following.column.says("type")
        if conditions and match["word"] == "not":
            return f"{conditions} {match['next'] or ''}"
        return conditions if conditions and (following is None or is_a_noun) else match[0]

    def _is_netted(self, value: OneOf) -> bool:
        """Whether its rows count against the others in any case, as credit notes do."""
        reversals, main = self.ledger.reversals, self.ledger.main
        if reversals and value.column is reversals[0] and value.codes <= reversals[1]:
            return True
        return bool(main and np.nansum(main.values[value.mask()]) < 0 < np.nansum(main.values))

    def _of_rows(self, word: str, found: list[str]) -> str | None:
        senses = [self.legend[mark] for mark in found]
        if word in ("excluding", "not", "lacking", "before"):
            if not all(isinstance(sense, OneOf | Beyond | During) for sense in senses):
                return None
            return " ".join(self.legend.mark(sense.negated(), word) for sense in senses)
        if not all(isinstance(sense, OneOf) for sense in senses):
            return None
        if word != "including" and not all(map(self._is_netted, senses)):
            return None
        return " ".join(self.legend.mark(replace(sense, is_optional=True), word) for sense in senses)

    def _asks_for_money(self) -> bool:
        """`How much of` something is unpaid or overdue, and `how much of that`, are no shares."""
        is_owed = any(flow.direction == "owed" for flow in self.legend.found(self.text, Flow).values())
        values = self.legend.found(self.text, OneOf).values()
        is_a_state = (
            is_owed or self.ledger.ageing or any(one.column in self.ledger.statuses for one in values)
        )
        return bool(is_a_state or "how much of that" in self.text) and "percent" not in self.text

    def rewritten(self) -> str:
        self.rewrite(cues.PHRASAL, " ")
        self.rewrite(_LOST_TO, r"\g<what> for ")
        self.rewrite(_PUNCTUATION, " ")
        self.rewrite(r"\bboth (?=[CS]\d)", "all ")
        self.rewrite(_ALL_OF, self._all_of)
        self.rewrite(r"\bF\d+", self._link)
        if self._asks_for_money():
            self.rewrite("how much of", "how much")
        if ageing := self.ledger.ageing:
            # What percent is overdue is of the total.
            self.rewrite(rf"\b({cues.SHARE}) (?=is|was)", rf"\1 of {self.legend.mark(ageing.total)} ")
        self.text = TimeWords(self.text, self.legend, self.ledger).rewritten()
        self.text = Thresholds(self.text, self.legend, self.ledger).rewritten()
        self.rewrite(r"\bC\d+", self._side)
        self.rewrite(r"\bagainst (?:(?:the|our|[CR]\d+) )*(?P<mark>V\d+)", self._against)
        self.rewrite(r"\b(?P<first>V\d+) (?:plus|\+) (?=(?P<second>V\d+))", self._added)
        self.rewrite(r"\bV\d+ (?:to|through) V\d+", self._range)
        self.rewrite(_WHATEVER, self._whatever)
        self.rewrite(_HAVING, self._having)
        self.rewrite(_LACKING, self._lacking)
        self.rewrite(r"(?<!count )(?<!many )\bC\d+", self._headcount)
        self.rewrite(_EXCLUSION, self._exclusion)
        return self.text
