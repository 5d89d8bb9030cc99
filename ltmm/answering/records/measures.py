"""Which numbers a subject means where it names no column, and which rows its words for money imply."""

from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import AmountColumn, Codes, Labels
from ltmm.answering.records.conditions import Beyond, OneOf, undated
from ltmm.answering.records.derived import combined, with_tax
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.names import is_of_side
from ltmm.answering.records.subject import Subject, Unread
from ltmm.answering.records.words import FLOWS, HEADERS, PAYING, WORTH, key

# In the usual charts of accounts, the codes of the balance sheet start with these.
_BALANCE_SHEET_CODES = ("0", "1", "2", "3")
# The share of some rows' amounts that must be left once debits and credits are netted.
_ONE_SIDED = 0.7


@dataclass
class Measured:
    subject: Subject
    """With the conditions that its words imply."""
    amounts: AmountColumn | None = None
    """None where rows are only counted."""
    by_size: bool = False
    """Whether the sign is turned if the rows come to less than nothing, as a net credit does."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def _settled(column: Labels) -> Codes:
    return column.meaning("settled") or column.meaning("affirmative")


class _Measurer:
    def __init__(self, subject: Subject, ledger: Ledger, by: Labels | None) -> None:
        self.ledger, self.by, self.found = ledger, by, Measured(subject)
        self.direction = subject.direction
        self.flow = next((flow for flow in subject.flows if flow.direction == self.direction), None)
        self.spoken = {one.column for one in subject.chosen}
        self.is_count = subject.how("count")
        self.is_worth = any(key(flow.word) in WORTH for flow in subject.flows)
        per = subject.aggregate.per if subject.aggregate else None
        columns = (*self.spoken, *subject.mentions, by, per)
        self.named = [column for column in columns if isinstance(column, Labels)]
        self.has_party = any(column.says("party") for column in self.named)

    def _require(self, condition: OneOf | Beyond) -> None:
        self.found.subject = self.found.subject.with_conditions(condition)

    def _lacking(self) -> NotFound:
        """A loose word may yet be meant as none for money: `how many bills came in`."""
        failure = NotFound if self.flow and self.flow.is_firm else Unread
        return failure(
            f"no column or value of the list stands for “{self.flow.word if self.flow else 'amount'}”"
        )

    def _extended(self, direction: str | None) -> AmountColumn | None:
        """Quantity times price, or times cost."""
        quantity = self.ledger.quantity
        # Stock is valued at cost.
        is_at_cost = direction == "out" or (direction is None and bool(quantity and quantity.says("stock")))
        prices = [one for one in self.ledger.amounts if one.says("price") and one.is_price]
        fitting = [one for one in prices if FLOWS["out"]["firm"].within(one.key) == is_at_cost]
        price = next(
            iter(fitting or (prices if direction is None or self.ledger.side == direction else [])), None
        )
        if not (quantity and price):
            return None
        if any(column.says("discount") for column in self.ledger.amounts) and direction != "out":
            self.found.doubts.append("discounts are not taken off")
        return combined(quantity, "×", price)

    def _main(self) -> AmountColumn:
        ledger = self.ledger
        main = ledger.main
        is_a_part = main and main.says("part") and not (main.says("gross") or main.says("net"))
        if main is None or (is_a_part and len(ledger.amounts) > 1 and not ledger.flowing("in")):
            main = self._extended(self.direction) or main
        if main is None:
            raise Unread("the question does not say which column it is about")
        if (
            self.is_worth
            and ledger.is_periodic
            and len(ledger.money) > 1
            and main.key[-1:] not in HEADERS["version"]
        ):
            raise NotFound("no column of the list says what this is worth")
        has_rivals = any(
            one is not main and one.may_be_counted <= main.may_be_counted for one in ledger.money
        )
        if has_rivals and not (main.says("main") or main.is_derived):
            self.found.doubts.append(f"the question names no column, and “{main.name}” is only the first")
        local = [one for one in ledger.money if ledger.takes_row_units(one) and one.says("main")]
        asked = self.found.subject.currency
        if local and (asked or ledger.unit_column in self.spoken) and asked != main.unit.currency:
            return local[0]
        return main

    def _unsettled(self) -> OneOf | None:
        for column in [*self.ledger.statuses, *self.ledger.saying("settled")]:
            if settled := _settled(column):
                return OneOf(column, frozenset(range(len(column.values))) - settled - column.meaning("void"))
        return None

    def _owed_column(self) -> AmountColumn | None:
        ledger = self.ledger
        if ledger.owed:
            return ledger.owed
        paid = ledger.amount_saying("paid")
        return combined(ledger.main, "−", paid) if paid and ledger.main and paid is not ledger.main else None

    def _owed(self, named: AmountColumn | None) -> AmountColumn:
        ledger = self.ledger
        paid_on = ledger.settled
        if owed := self._owed_column():
            self._require(Beyond(owed, "≠", 0))
        elif unsettled := self._unsettled():
            self._require(unsettled)
            if unsettled.column.where(lambda own: own[0].startswith("part")):
                self.found.doubts.append("the list does not say how much of a part payment is left")
        elif paid_on and (paid_on.says("paid") or self.is_count):
            self._require(undated(paid_on))
        elif not HEADERS["open items"].within(ledger.title):
            raise self._lacking()
        return (named if named is not ledger.main else None) or owed or self._main()

    def _by_names(self, columns: list[Labels], direction: str) -> None:
        """Where no column sorts the rows into income and expenses, their accounts' names must."""
        names = min(columns, key=lambda column: column.is_identifier)
        codes = frozenset(
            n for n, name in enumerate(names.values) if is_of_side(name, direction, self.ledger.glossary)
        )
        numbers = next((column for column in columns if column.is_identifier), None)
        if numbers and numbers is not names and direction == "out":
            sheet = numbers.has(numbers.where(lambda own: own[0].startswith(_BALANCE_SHEET_CODES)))
            codes -= frozenset(np.unique(names.codes[sheet]).tolist())
        if not codes or names.is_identifier:
            raise self._lacking()
        self._require(OneOf(names, codes))
        if direction == "out" and not numbers:
            self.found.doubts.append("the list does not say which of its lines are expenses")

    def _directed(self, direction: str, columns: list[Labels]) -> None:
        kinds = self.ledger.kinds
        if self.spoken.intersection([*columns, kinds]):
            return
        if kinds:
            self._require(OneOf(kinds, kinds.meaning(direction)))
        else:
            self._by_names(columns, direction)

    def _of_journal(self, named: AmountColumn | None) -> AmountColumn:
        ledger, direction = self.ledger, self.direction
        if direction == "opening":
            raise self._lacking()
        if direction == "balance":
            self.found.notes.append("The balance is that of the list's own entries.")
        if self.flow and key(self.flow.word) in PAYING and not self.spoken.intersection(ledger.accounts):
            self.found.doubts.append("income and expenses need not be what was paid")
        if direction in ("in", "out"):
            self._directed(direction, ledger.accounts)
        elif not (named or self.is_count or self.spoken.intersection([*ledger.accounts, ledger.kinds])):
            if self._is_one_sided():
                self.found.by_size = True
                return self._netted()
            if self.by not in ledger.accounts or self.found.subject.how("max", "min", "mean"):
                return self._unnetted()
            self.found.doubts.append("accounts with debits are set against accounts with credits")
        self.found.by_size = not named
        return named or self._netted()

    def _netted(self) -> AmountColumn:
        sides = self.ledger.sides
        return combined(sides[0], "−", sides[1]) if sides else self._main()

    def _is_one_sided(self) -> bool:
        """Whether the chosen rows are nearly all debits or credits, as in an extract of some accounts."""
        chosen = [one.mask() for one in self.found.subject.chosen]
        values = self._netted().values[np.all(chosen, axis=0)] if chosen else np.zeros(0)
        return bool(abs(np.nansum(values)) > _ONE_SIDED * np.nansum(abs(values)))

    def _unnetted(self) -> AmountColumn:
        """Across accounts, debits and credits cancel. An entry's size is that of its debits."""
        ledger = self.ledger
        if not (self.found.subject.noun or ledger.document in self.spoken) or not ledger.sides:
            raise NotFound("the question names no account, and debits and credits cancel across accounts")
        return ledger.sides[0]

    def _of_two_ways(self) -> AmountColumn:
        directions = self.ledger.directions
        if self.direction in directions:
            own, chosen = directions[self.direction], [one.mask() for one in self.found.subject.chosen]
            if chosen and not self.is_count and not np.nansum(own.values[np.all(chosen, axis=0)]):
                self.found.doubts.append(f"none of these rows has any “{own.name}”")
            return own
        if self.direction in ("owed", "balance"):
            raise self._lacking()
        self.found.by_size = self.direction is None and bool(self.spoken)
        is_signed = not self.ledger.sides and directions["in"].is_derived
        net = self._main() if is_signed else combined(directions["in"], "−", directions["out"])
        if self.flow and "outflow" in self.flow.word:
            return combined(directions["out"], "−", directions["in"])
        is_of_any_row = self.direction is None and not self.spoken
        if is_of_any_row and self.found.subject.how("max", "min", "mean", "median"):
            return replace(net, name=f"{net.name}, by size", values=abs(net.values))
        return net

    def _opening(self, balance: AmountColumn) -> AmountColumn:
        """The balance before each row."""
        directions = self.ledger.directions
        if not directions:
            raise self._lacking()
        return combined(combined(balance, "−", directions["in"]), "+", directions["out"])

    def _check_side(self) -> None:
        """A list of bills has no `revenue`, but a list of sales has what a customer `spent`."""
        assert self.flow
        side = self.ledger.side
        is_titled = FLOWS[self.flow.direction]["firm"].within(self.ledger.title)
        if (
            side == self.direction
            or is_titled
            or (not self.flow.is_firm and (self.has_party or side is None))
        ):
            return
        if side is None and not (self.named and self.direction == "out"):
            is_sold = self.direction == "in" and any(column.says("sold") for column in self.ledger.columns)
            if not is_sold:
                self.found.doubts.append(f"nothing says that the list is of “{self.flow.word}”")
        elif side and (self.flow.is_firm or key(self.flow.word) not in PAYING or side == "out"):
            raise self._lacking()

    def _check_named(self, named: AmountColumn) -> None:
        """What is on hand was not `sold`, and revenue is no `cost`."""
        if not (self.flow and self.direction in ("in", "out")):
            return
        if FLOWS[self.direction]["firm"].within(named.key):
            return
        opposite = "out" if self.direction == "in" else "in"
        is_opposite = self.flow.is_firm and FLOWS[opposite]["firm"].within(named.key)
        if (named.says("stock") and not named.is_money) or (is_opposite and not named.is_rate):
            raise self._lacking()
        if self.flow.is_firm and self.ledger.side == opposite and not named.is_rate:
            self._check_side()

    def _whole_of(self, direction: str) -> AmountColumn:
        assert self.flow
        columns, main = self.ledger.flowing(direction), self.ledger.main
        if not (parts := self.ledger.parts_of(direction)):
            return main if main and main in columns else columns[0]
        whole = reduce(lambda total, part: combined(total, "+", part), parts)
        self.found.doubts.append(f"“{self.flow.word}” is taken as {whole.name}")
        return whole

    def _of_flow(self, direction: str) -> AmountColumn:
        """In a list whose money all goes one way."""
        ledger = self.ledger
        assert self.flow
        is_paying = key(self.flow.word) in PAYING
        # A bill that was `received` need not have been paid.
        is_paid = is_paying and ledger.side in ("in", direction)
        if (is_paid or (is_paying and ledger.side is None)) and (paid := ledger.amount_saying("paid")):
            return paid
        if ledger.ageing or (is_paying and HEADERS["open items"].within(ledger.title)):
            raise self._lacking()
        is_customers = self.has_party and not self.flow.is_firm and ledger.side == "in"
        if not is_customers and ledger.flowing(direction):
            return self._whole_of(direction)
        is_cost_of_sales = direction == "out" and ledger.side == "in" and not is_customers
        if is_cost_of_sales and (cost := self._extended("out")):
            return cost
        self._check_side()
        if is_paid and (unsettled := self._unsettled()) and unsettled.column not in self.spoken:
            self._require(OneOf(unsettled.column, _settled(unsettled.column)))
        elif is_paid and not unsettled and HEADERS["promised"].within(ledger.title):
            self.found.doubts.append("the list does not say what has been paid")
        tax = ledger.amount_saying("tax")
        main = self._main()
        if not is_customers and self.flow.is_firm:
            self._check_named(main)
        is_revenue = direction == "in" and self.flow.is_firm
        if tax and is_revenue and main.says("gross") and ledger.amount_saying("net"):
            return with_tax(ledger, tax, is_gross=False)
        return main

    def _of_balance(self, direction: str) -> AmountColumn | None:
        """A balance that a column holds. None if it may yet be a metric's, or what is owed."""
        ledger, main = self.ledger, self.ledger.main
        if balance := ledger.running_balance:
            return balance if direction == "balance" else self._opening(balance)
        if direction == "opening":
            raise self._lacking()
        if ledger.metric:
            return None
        if ledger.has_snapshots and main and main.says("stock"):
            return main
        # `Cash` is no word for what is owed.
        if self.flow and not self.flow.is_firm:
            raise self._lacking()
        return None

    def _of_kinds(self, named: AmountColumn | None) -> AmountColumn | None:
        """In a list where a column says whether each row is income, an expense or another figure."""
        ledger, direction = self.ledger, self.direction
        if direction in ("in", "out") and named in (None, ledger.main):
            self._directed(direction, [ledger.metric] if ledger.metric else [])
            self.found.by_size = direction == "out"
        elif direction == "balance" and ledger.metric not in self.spoken:
            raise self._lacking()
        elif ledger.kinds and not self.is_count:
            is_narrowed = ledger.document in self.spoken or set(self.named) & set(ledger.subjects)
            self.found.doubts += [] if is_narrowed else ["income and expenses are added together"]
        return named or (None if self.is_count and not ledger.metric else self._main())

    def _unworded(self) -> AmountColumn | None:
        """With no word for money. Rows that are chosen as open are worth what is left of them."""
        ledger, subject, unsettled = self.ledger, self.found.subject, self._unsettled()
        if self.is_count:
            # One whose balance or subscription is nothing at a date is no customer then.
            is_level = (
                len(ledger.amounts) == 1 and ledger.is_periodic and ledger.is_level(ledger.amounts[0].name)
            )
            return ledger.amounts[0] if is_level else None
        chosen = subject.chosen_of(ledger.statuses)
        is_open = unsettled and any(
            one.column is unsettled.column and one.codes <= unsettled.codes for one in chosen
        )
        return (self._owed_column() if is_open and not subject.flows else None) or self._main()

    def _amounts(self, named: AmountColumn | None) -> AmountColumn | None:
        ledger, direction = self.ledger, self.direction
        if ledger.accounts:
            return self._of_journal(named)
        if direction in ("balance", "opening") and (balance := self._of_balance(direction)):
            return balance
        if (direction == "owed" and ledger.running_balance) or (direction == "net" and not ledger.directions):
            raise self._lacking()
        if direction == "owed":
            return self._owed(named)
        if ledger.kinds or ledger.metric:
            return self._of_kinds(named)
        is_main = named is ledger.main and named is not ledger.running_balance
        if ledger.directions and (not named or (is_main and direction in ledger.directions)):
            return None if self.is_count and not direction else self._of_two_ways()
        if named:
            self._check_named(named)
            return named
        if direction in ("in", "out"):
            found = self._of_flow(direction)
            # In figures by period, a customer who bought nothing still has a row.
            return None if self.is_count and not ledger.is_periodic else found
        return self._owed(None) if direction == "balance" else self._unworded()

    def measured(self) -> Measured:
        named = next((one for one in self.found.subject.measures if isinstance(one, AmountColumn)), None)
        # The `value of the hours` is money.
        is_priced = named and named.is_quantity and self.is_worth and not self.is_count
        self.found.amounts = self._amounts(None if is_priced else named)
        return self.found


def measured(subject: Subject, ledger: Ledger, by: Labels | None) -> Measured:
    """`by` is the column that the rows are grouped by."""
    return _Measurer(subject, ledger, by).measured()
