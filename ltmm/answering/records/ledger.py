"""What a list's columns are for, from their headers and their values."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import PLACES
from ltmm.answering.records.ageing import Ageing
from ltmm.answering.records.columns import CENT, FEW, AmountColumn, Codes, Labels, ListColumn, currency_in
from ltmm.answering.records.dating import timelines
from ltmm.answering.records.names import is_stock, term_of, unit_named
from ltmm.answering.records.stacking import AS_AT, SHEET
from ltmm.answering.records.timeline import TimeColumn
from ltmm.answering.records.words import FLOWS, HEADERS, SIDES, TRADES, VALUES, WEEKDAYS, WordKey, holds, key
from ltmm.quantities.phrases import without_periods
from ltmm.quantities.units import CURRENCIES, Kind, Unit, currency_of
from ltmm.reports.figures import Records, Table

# A number that many more rows share is an account's or a product's, and not a document's.
_MOST_LINES = 30
# The share of the values, or of the rows, that must fit for a column to have a role.
_MOST = 0.6
_SOME = 0.15


def _names_each_row(table: Table) -> bool:
    names = [(row.headings, row.name) for row in table.rows if any(row.figures) and not row.is_total]
    return len(set(names)) == len(names)


def _gives_units(column: Labels) -> bool:
    """Currencies do under any header. A `Unit` must have one, or a percentage, as no business unit does."""
    if len(column.values) > FEW:
        return False
    if column.key[-1:] in HEADERS["unit"] and any(currency_in(one) or "%" in one for one in column.values):
        return True
    currencies = sum(currency_of(value) in CURRENCIES for value in column.values)
    return column.says("currency") or 2 * currencies > len(column.values)


class Ledger:
    def __init__(self, records: Records, glossary: Glossary) -> None:
        self.records, self.glossary = records, glossary
        frame, calendar = records.frame.dropna(axis="columns", how="all"), records.document.calendar
        dates = [name for name in frame if pd.api.types.is_datetime64_any_dtype(frame[name])]
        numbers = [name for name in frame if name in records.units]
        self.amounts = [
            AmountColumn(name, frame[name].to_numpy(float), records.units[name]) for name in numbers
        ]
        labels = [Labels.of(name, frame[name]) for name in frame if name not in dates + numbers]
        self.timelines, self.labels = timelines(frame[dates], labels, calendar)
        self.has_unique_rows = any(column.is_unique for column in self.labels)
        self._derive()
        self.table = Table(list(frame), [], records.document, 0, title=records.title, sheet=records.sheet)
        """Stands for the list where a figure needs a place."""

    def _derive(self) -> None:
        """Columns that follow from the dates, and the last period that has happened."""
        timeline = self.timeline
        if timeline is None:
            return
        if self.scenario:
            happened = self.scenario.has(self.scenario.meaning("actual")) & ~np.isnat(timeline.ends)
            timeline.happened = happened if happened.any() else None
        if (settled := self.settled) is None:
            return
        # Where a list has quantities, it is goods that are `received`.
        is_payment = settled.says("paid") and not (settled.says("done") and self.quantity)
        taken, late = ("Days to pay", "Paid late") if is_payment else ("Days taken", "Late")
        if settled is not timeline and not any(column.says("days") for column in self.amounts):
            days = (settled.ends - timeline.ends) / np.timedelta64(1, "D")
            self.amounts.append(AmountColumn(taken, days, Unit(Kind.DAYS)))
        is_told = any(column.says("late") or column.key == key("on time") for column in self.labels)
        if self.days_late and not is_told:
            codes = np.where(np.isnan(self.days_late.values), -1, self.days_late.values > 0)
            self.labels.append(Labels(late, codes, ["No", "Yes"]))

    @cached_property
    def settled(self) -> TimeColumn | None:
        """The day on which each row was paid, or else delivered or completed."""
        paid = [one for one in self.timelines if one.says("paid") and not one.says("due")]
        done = [one for one in self.timelines if one.says("done") and not one.says("due")]
        return next(iter(paid or [one for one in done if one is not self.timeline]), None)

    @cached_property
    def days_late(self) -> AmountColumn | None:
        due = next((one for one in self.timelines if one.says("due")), None)
        if not (due and self.settled):
            return None
        return AmountColumn(
            "Days late", (self.settled.ends - due.ends) / np.timedelta64(1, "D"), Unit(Kind.DAYS)
        )

    @cached_property
    def weekdays(self) -> Labels | None:
        if self.timeline is None or self.timeline.step:
            return None
        days = pd.DatetimeIndex(self.timeline.ends).day_of_week.fillna(-1)
        return Labels("Day of the week", days.to_numpy(int), list(WEEKDAYS))

    def __len__(self) -> int:
        return len(self.records.frame)

    @property
    def columns(self) -> list[ListColumn]:
        return [*self.amounts, *self.labels, *self.timelines]

    def saying(self, role: str) -> list[Labels]:
        return [column for column in self.labels if column.says(role)]

    def amount_saying(self, role: str) -> AmountColumn | None:
        return next((column for column in self.money if column.says(role)), None)

    @cached_property
    def money(self) -> list[AmountColumn]:
        """Those that add up. One in a single currency goes before its original in several."""
        found = [column for column in self.amounts if column.is_money and not column.is_rate]
        return sorted(found, key=self.takes_row_units)

    @cached_property
    def quantity(self) -> AmountColumn | None:
        found = (column for column in self.amounts if column.is_quantity)
        return min(found, key=lambda column: not column.says("quantity"), default=None)

    @property
    def hours(self) -> AmountColumn | None:
        return next((column for column in self.amounts if column.is_quantity and column.says("time")), None)

    @cached_property
    def timeline(self) -> TimeColumn | None:
        """The one that a period means, unless the question names another."""
        return min(
            self.timelines,
            key=lambda one: (one.name != AS_AT, one.says("later date"), one.step),
            default=None,
        )

    @property
    def is_position(self) -> bool:
        """Whether all its amounts are what was owed or held on a day that a title names."""
        return bool(self.timeline and self.timeline.name == AS_AT)

    def is_level(self, name: str) -> bool:
        """Whether a column or a metric is listed anew at each date, and so does not add up over time."""
        is_series = self.is_periodic or self.has_snapshots
        return self.is_position or (is_series and (bool(self.ageing) or is_stock(name, self.glossary)))

    @cached_property
    def ageing(self) -> Ageing | None:
        return Ageing.of(self.money)

    @cached_property
    def owed(self) -> AmountColumn | None:
        """The column of what is left to pay."""
        if self.ageing:
            return self.ageing.total
        found = (one for one in self.money if one.says("owed") and not one.says("opening"))
        return next((one for one in found if one is not self.running_balance), None)

    @property
    def is_register(self) -> bool:
        """Whether it lists assets by the day on which they were acquired."""
        is_acquired = self.timeline and self.timeline.says("acquired")
        return bool(is_acquired or self.amount_saying("accumulated")) and not self.is_periodic

    def is_standing(self, amounts: AmountColumn | None) -> bool:
        """Whether an amount, or a row, holds on after its date, as a salary does and a fee does not."""
        if amounts is None:
            return bool(self.people or len(self.timelines) > 1) or any(
                one.meaning("ended") for one in self.statuses
            )
        return (
            amounts is not self.main
            or not (amounts.says("charged") or amounts.says("trade"))
            or amounts.says("standing")
        )

    @cached_property
    def is_periodic(self) -> bool:
        """Whether its rows are figures for months, quarters or years, and not events."""
        return bool(self.timeline and self.timeline.step and not self.has_unique_rows)

    @cached_property
    def has_snapshots(self) -> bool:
        """Whether the same things are listed again at each of several dates."""
        if self.timeline is None or self.has_unique_rows or self.running_balance:
            return False
        counts = np.unique(self.timeline.ends, return_counts=True)[1]
        return len(counts) > 1 and counts.min() > _MOST * counts.max()

    @property
    def is_open_items(self) -> bool:
        """Whether a balance is what is left of each row today, and not what the rows up to a date come to."""
        return not (self.accounts or self.running_balance)

    @cached_property
    def twins(self) -> list[Table]:
        """A short list is also read as a table, whose header may be another. Its numbers are the same."""
        sheets = {self.records.sheet, *self.records.sheet.split(", ")}
        tables = [table for table in self.records.document.tables if table.sheet in sheets]
        numbers = {round(value, 4) for column in self.amounts if tables for value in column.values.tolist()}

        def is_twin(table: Table) -> bool:
            rows = [[round(figure.value, 4) for figure in row.figures if figure] for row in table.rows]
            return sum(not numbers.isdisjoint(row) for row in rows) >= _MOST * sum(map(bool, rows))

        return list(filter(is_twin, tables))

    @property
    def may_be_a_statement(self) -> bool:
        """Whether each row has a name of its own, and only a header can say when a figure is."""
        # Rows share a number where a row of the sheet was parted into its months.
        has_months_across = self.records.frame.index.has_duplicates and SHEET not in self.records.frame
        is_dated = any(one.name not in (AS_AT, SHEET) for one in self.timelines) and not has_months_across
        return not (is_dated or self.unit_column or self.document) and all(map(_names_each_row, self.twins))

    def claimed(self, knows_the_words: bool) -> list[Table]:
        """The twins that must not be read as statements, even though the list has no answer.

        A table would give a balance for what was paid. It may yet have a row that the list lacks.
        """
        is_shared = self.may_be_a_statement and not (self.is_position and knows_the_words)
        return [one for one in self.twins if not (is_shared if one.is_sheet else _names_each_row(one))]

    @cached_property
    def title(self) -> WordKey:
        """The words that say whose list it is, and of what. A place there may be that of `US dollars`."""
        document = self.records.document
        names = [self.records.title, self.records.sheet, Path(document.name).stem, document.entity.name]
        names += [sentence.text for sentence in document.sentences[:1]]
        found = (key(without_periods(name.replace("_", " "))) for name in names)
        kept = (own[: own.index("exclud")] if "exclud" in own else own for own in found)
        return tuple(stem for own in kept for stem in own if stem not in PLACES)

    @cached_property
    def is_before_tax(self) -> bool:
        """Whether it has no tax, and its title or its main header says that none is included."""
        said = key(f"{self.records.title} {self.main.name if self.main else ''}")
        is_said = any(holds(said, key("excluding") + tax) for tax in HEADERS["tax"].keys)
        return is_said and self.amount_saying("tax") in (None, self.main)

    @cached_property
    def jargon(self) -> set[WordKey]:
        """The words for rows of the trades that the title or the headers show."""
        found: set[WordKey] = set()
        for trade in TRADES:
            if trade.within(self.title) or sum(trade.within(one.full_key) for one in self.columns) > 1:
                found.update(trade.keys)
        return found

    @cached_property
    def document(self) -> Labels | None:
        """The column that tells one invoice, order or employee from another."""
        found = [
            column
            for column in self.labels
            if column.is_identifier
            and len(column.values) * _MOST_LINES >= len(self)
            and (
                column.is_unique
                or column.says("person")
                or not (column.says("thing") or column.says("party"))
            )
        ]
        return min(found, key=lambda column: (column.says("line"), -len(column.values)), default=None)

    @cached_property
    def people(self) -> Labels | None:
        """The column that tells people apart, in a payroll or a list of staff."""
        has_pay = any(column.says("salary") for column in self.amounts)
        found = [
            *self.saying("person"),
            *(column for column in self.labels if has_pay and column.key in HEADERS["name"]),
        ]
        return min(found, key=lambda column: column.is_identifier and len(found) > 1, default=None)

    @cached_property
    def subjects(self) -> list[Labels]:
        """The columns that say what a number is, as against whose it is: a metric, an account, a kind."""
        found = [self.metric, self.kinds, *self.accounts, *filter(self._tells_the_kind, self.labels)]
        return list(dict.fromkeys(filter(None, found)))

    def _tells_the_kind(self, column: Labels) -> bool:
        """Whether each of its values is only ever income, or only ever an expense."""
        if self.kinds is None or column.says("category"):
            return self.kinds is not None
        is_few = len(column.values) <= FEW and not (column.is_unique or column.says("party"))
        return is_few and column.determines(self.kinds)

    @cached_property
    def each_row(self) -> Labels:
        """A column with another value in each row."""
        unique = (column for column in self.labels if len(column.values) == len(self))
        return next(unique, None) or Labels(
            "row", np.arange(len(self)), [f"row {number}" for number in self.records.frame.index]
        )

    @cached_property
    def unit_column(self) -> Labels | None:
        return next(filter(_gives_units, self.labels), None)

    @cached_property
    def row_units(self) -> list[Unit]:
        """For each value of the column of units."""
        return list(map(unit_named, self.unit_column.values)) if self.unit_column else []

    def takes_row_units(self, column: AmountColumn) -> bool:
        is_converted = column.says("converted") or currency_in(column.name)
        return bool(self.unit_column) and not is_converted and (column.is_money or len(self.amounts) == 1)

    def _is_heterogeneous(self, column: Labels) -> bool:
        terms = [term for value in column.values if (term := term_of(value, self.glossary))]
        has_others = any(term.sign != "cost" and term.kind != Kind.COUNT for term in terms)
        is_level = any(is_stock(value, self.glossary) for value in column.values)
        may_be = column.says("category") or len(terms) > len(column.values) * _MOST
        return column.key in HEADERS["metric"] or (may_be and (has_others or is_level))

    @cached_property
    def metric(self) -> Labels | None:
        """In long-format data, the column that says what each row's number is."""
        if not self.is_periodic and (self.timelines or (self.has_unique_rows and len(self.labels) > 1)):
            return None
        # With one row for each, `Sales` and `Marketing` are departments unless the header says otherwise.
        columns = self.saying("category") if self.has_unique_rows else self.labels
        found = (column for column in columns if column.is_indexed and column is not self.kinds)
        return next(filter(self._is_heterogeneous, found), None)

    @cached_property
    def kinds(self) -> Labels | None:
        """The column that sorts rows into income and expenses."""
        for column in self.labels:
            income, expenses = column.meaning("in"), column.meaning("out")
            known = income | expenses | column.where(VALUES["balance sheet"].within) if income else income
            is_kind = column.says("type") or column.says("class")
            if income and expenses and is_kind and len(known) > _MOST * len(column.values):
                return column
        return None

    @cached_property
    def scenario(self) -> Labels | None:
        return next((one for one in self.labels if one.meaning("actual") and one.meaning("scenario")), None)

    @cached_property
    def statuses(self) -> list[Labels]:
        return [column for column in self.saying("status") if len(column.values) <= FEW]

    @cached_property
    def reversals(self) -> tuple[Labels, Codes] | None:
        """The column and the values that mark credit notes and refunds."""
        found = ((column, column.meaning("reversal")) for column in self.saying("type"))
        return next(((column, codes) for column, codes in found if codes), None)

    @cached_property
    def sides(self) -> tuple[AmountColumn, AmountColumn] | None:
        """Debits and credits, from two columns or from one with a mark beside it."""
        debit, credit = (
            next((one for one in self.money if one.key[:1] in HEADERS[side] and not one.says("limit")), None)
            for side in ("debit", "credit")
        )
        if debit and credit:
            return debit, credit
        for column in self.labels if self.main else []:
            marks = column.meaning("debit"), column.meaning("credit")
            if all(marks) and len(column.values) == 2 and (main := self.main):
                debit, credit = (
                    AmountColumn(
                        f"{main.name} ({side})",
                        np.where(column.has(codes), abs(main.values), np.nan),
                        main.unit,
                    )
                    for side, codes in zip(("debits", "credits"), marks, strict=True)
                )
                return debit, credit
        return None

    @cached_property
    def accounts(self) -> list[Labels]:
        """In a journal, whose debits and credits stand in different accounts, the columns that name those."""
        is_signed = self.main and abs(np.nansum(self.main.values)) < CENT and not self.is_periodic
        is_bank = self.running_balance and any(len(column.values) < 4 for column in self.saying("account"))
        return self.saying("account") if (self.sides or is_signed) and not is_bank else []

    @cached_property
    def directions(self) -> dict[str, AmountColumn]:
        """In a bank's or a cash book's list, the money in and the money out, both by their size."""
        if self.accounts or self.metric or self.ageing:
            return {}
        if self.sides:
            return {"out": self.sides[0], "in": self.sides[1]}
        named = {
            side: column
            for side in ("in", "out")
            for column in self.money
            if HEADERS[f"money {side}"].within(column.key)
        }
        if len(named) == 2:
            return {side: AmountColumn(one.name, abs(one.values), one.unit) for side, one in named.items()}
        main = self.main
        if not main or self.kinds or self.is_periodic or np.mean(main.values < 0) < _SOME:
            return {}
        if self.side and not self.running_balance and np.mean(main.values < 0) < _MOST:
            return {}
        return {
            side: AmountColumn(
                f"{main.name} (money {side})", np.where(values > 0, values, np.nan), main.unit, True
            )
            for side, values in (("in", main.values), ("out", -main.values))
        }

    @cached_property
    def running_balance(self) -> AmountColumn | None:
        """A column that each row's amount moves."""
        balance = next((column for column in self.amounts if "balanc" in column.key), None)
        if balance is None or self.is_periodic:
            return None
        moves = abs(np.diff(balance.values))
        others = [abs(column.values) for column in self.money if column is not balance]
        fits = (
            np.any([abs(moves - own[rows]) < CENT for own in others], axis=0) & (moves > 0)
            for rows in (slice(1, None), slice(-1))
        )
        is_moved = bool(others) and any(np.mean(fit) > _MOST for fit in fits)
        return balance if is_moved or "running" in balance.key else None

    @cached_property
    def main(self) -> AmountColumn | None:
        """The column that a question means if it names none."""

        sizes = {column: np.nansum(abs(column.values)) for column in self.money}
        if self.saying("trading party") and self.amount_saying("charged"):
            # A recruiter's fee is its own money, and the salary beside it is its client's.
            sizes = {
                one: size for one, size in sizes.items() if one.says("charged") or not one.says("salary")
            }
        largest = max((size for one, size in sizes.items() if one.says("main")), default=0)
        # Sales are after discounts.
        is_discounted = all(map(self.amount_saying, ("discount", "net"))) and not self.amount_saying("tax")

        def rank(column: AmountColumn) -> tuple[bool, int]:
            ranks = (n for n, word in enumerate(HEADERS["main"].keys) if word[0] in column.key)
            # `Freight` is a part of an invoice, and all that a carrier earns.
            is_largest = len(sizes) > 1 and all(
                size < sizes[column] for one, size in sizes.items() if one is not column
            )
            is_part = column.says("owed") or column.says("budget") or (column.says("part") and not is_largest)
            is_minor = sizes[column] < _SOME * largest and not column.says("version")
            is_minor |= column.says("gross") and is_discounted
            is_whole = column.says("gross") or column.says("net")
            return (is_part and not is_whole) or is_minor, next(ranks, len(HEADERS["main"].keys))

        if self.owed and (self.ageing or HEADERS["open items"].within(self.title)):
            return self.owed
        # Bare whole numbers may count something.
        ordered = sorted(sizes, key=lambda column: column.may_be_counted)
        return min(ordered, key=rank, default=self.amounts[0] if len(self.amounts) == 1 else None)

    @cached_property
    def side(self) -> str | None:
        """`in` for a list of income, and `out` for one of spending. The title goes before the headers."""
        own = (
            one for one in self.columns if one is self.main or one not in self.money or not one.says("salary")
        )
        headers = tuple(stem for column in own for stem in column.key)
        for words in self.title, headers:
            if len(found := [side for side in SIDES if SIDES[side].within(words)]) == 1:
                return found[0]
        return None

    def flowing(self, direction: str) -> list[AmountColumn]:
        """The columns whose headers say which way their money moves."""
        found = [column for column in self.money if FLOWS[direction]["firm"].within(column.key)]
        if direction == "out":
            found = found or [column for column in self.money if column.says("spending")]
        found = [column for column in found if not column.says("budget")] or found
        if direction == "in" and not found and self.main and self.main.says("charged"):
            costs = self.flowing("out")
            return [self.main] if costs and self.main not in costs else []
        # `Tickets sold` may be a number of them.
        return [column for column in found if not column.may_be_counted] or found

    def parts_of(self, direction: str) -> list[AmountColumn]:
        """`Labour cost` and `Material cost` are parts of the cost, where `Net sales` are all the sales."""
        others = ("budget", "qualifier", "part")
        parts = [column for column in self.flowing(direction) if not any(map(column.says, others))]
        has_a_whole = any(len(column.key) == 1 or column.says("version") for column in parts)
        are_distinct = len({column.key for column in parts}) == len(parts)
        return parts if len(parts) > 1 and are_distinct and not has_a_whole else []
