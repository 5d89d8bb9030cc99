"""A follow-up as a whole question, from its marks and those of the question before."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.timing import MONTHS_OF, Timing
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import PERIOD, Legend, dropping, marks
from ltmm.answering.records.patterns import IS_SHARE, MOVES, SUPERLATIVE
from ltmm.answering.records.senses import Noun
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.windows import Almanac
from ltmm.answering.records.words import IDLE
from ltmm.quantities.phrases import Phrase

_CONTINUES = re.compile(r"(?:(?:ok|okay|so|now|then|thanks|and|,) )*(?:and|(?:what|how) about|same|ok|now)\b")
# In `sales that were refunded` and `this year`, nothing is pointed at.
_POINTS_BACK = re.compile(
    r"(?<![A-Z]\d )(?<![A-Z]\d\d )\b(?:that|this|those|these)\b(?! (?:year|quarter))"
    r"|\b(?:it|its|they|them|their)\b"
)
_BEFORE = re.compile(r"\b(?:prior|previous) (year|quarter|month)\b|\b(year|quarter) (?:before|earlier|ago)\b")
_AGGREGATE = re.compile(rf"{SUPERLATIVE}|\b(?:average|median)\b")
_COUNTS = re.compile(r"\b(?:how many|count)\b")
_MEASURE = "measure"


class Follower:
    def __init__(self, earlier: str, winner: OneOf | None, legend: Legend, ledger: Ledger) -> None:
        """`winner` is what the earlier question chose, if it asked `which`."""
        self.earlier, self.winner, self.legend, self.ledger = earlier, winner, legend, ledger

    def _slot(self, mark: str) -> object:
        """What a mark takes the place of: another value of its column, another measure."""
        sense = self.legend[mark]
        if mark[0] in "NF" or (isinstance(sense, OneOf) and sense.column is self.ledger.metric):
            return _MEASURE
        return (sense.column, sense.is_negated) if isinstance(sense, OneOf) else type(sense)

    def _like(self, mark: str, old: list[Phrase]) -> str:
        """A year keeps the earlier quarter, and a quarter the earlier year."""
        phrase = self.legend[mark]
        if len(old) == 1 and phrase.is_bare_year:
            return self.legend.period(phrase.filled_from(old[0]))
        if old and not phrase.year:
            return self.legend.period(phrase._replace(year=old[-1].year, fiscal=old[-1].fiscal))
        return mark

    def _earlier(self, phrase: Phrase, months: int) -> str:
        almanac = Almanac.of(self.ledger.timeline)
        window = almanac.earlier(almanac.named(Timing((phrase,)))[0], months)
        return self.legend.period(almanac.phrase_of(window)._replace(instant=window.is_instant))

    def _redated(self, own: str) -> str:
        text, legend = self.earlier, self.legend
        old = [legend[mark] for mark in PERIOD.findall(text)]
        if before := _BEFORE.search(own):
            months = MONTHS_OF[before[1] or before[2]]
            return PERIOD.sub(lambda mark: self._earlier(legend[mark[0]], months), text)
        new = [self._like(mark, old) for mark in PERIOD.findall(own)]
        if not new or len(new) == len(old):
            return PERIOD.sub(lambda mark: new.pop(0) if new else mark[0], text)
        return f"{PERIOD.sub(' ', text)} in {(' to ' if ' to ' in own else ' and ').join(new)}"

    def _substituted(self, own: str) -> str:
        """`And in the West?` is the same question with another value."""
        text = self._redated(own)
        has_sides = " than " in text or IS_SHARE.search(text)
        columns = [value.column for value in self.legend.found(own, OneOf).values()]
        named = [mark for mark in marks(own) if self.legend[mark] not in columns]
        for slot in dict.fromkeys(map(self._slot, named)):
            new = " and ".join(mark for mark in named if self._slot(mark) == slot)
            old = [mark for mark in marks(text) if self._slot(mark) == slot]
            if old:
                text = dropping(re.sub(rf"\b{old[0]}\b", new, text), *([] if has_sides else old[1:]))
            else:
                text = f"{text} {'by' if slot is Labels else 'for'} {new}"
        if aggregate := _AGGREGATE.search(own):
            text, replaced = _AGGREGATE.subn(aggregate[0], text, count=1)
            return text if replaced else self._carried(f"what is {own}")
        return f"{text} in percent" if "percent" in own.split() else text

    def _subject(self, own: str, compares: bool) -> str:
        """The earlier question's marks that this one leaves standing."""
        # What `that` is compared with, or is a share of, takes the place of nothing.
        is_a_side = _POINTS_BACK.search(own) and (IS_SHARE.search(own) or " than " in own)
        slots = set() if is_a_side else set(map(self._slot, marks(own)))
        chosen_from = self.legend.found(own, Labels).values()
        counts = _COUNTS.search(own)
        kept = [
            mark
            for mark in marks(self.earlier, "VFRD" if counts else "VNFRD")
            if self._slot(mark) not in slots and getattr(self.legend[mark], "column", None) not in chosen_from
        ]
        if self.winner and _POINTS_BACK.search(own):
            kept.append(self.legend.mark(self.winner))
        if counts and not marks(own):
            kept.append(self.legend.mark(Noun()))
        values = [self._slot(mark) for mark in kept if mark[0] == "V"]
        subject = (" and " if len(set(values)) < len(values) else " ").join(kept)
        # `Did that go up?` is of the same count or average.
        how = _COUNTS.search(self.earlier) or cues.AVERAGE.search(self.earlier)
        if how and not counts and (compares or IS_SHARE.search(own)) and not _AGGREGATE.search(own):
            return " ".join([how[0].replace("how many", "count"), *marks(self.earlier, "C"), subject])
        return subject

    def _carried(self, own: str) -> str:
        """`By how much did it grow?` is another question about the same rows."""
        compares = bool(MOVES.search(own) or cues.AGAINST.search(own))
        old, new = PERIOD.findall(self.earlier), PERIOD.findall(own)
        subject = self._subject(own, compares)
        if compares and len(new) == len(old) == 1:
            own = own.replace(new[0], self._like(new[0], [self.legend[old[0]]]))
            subject += f" {old[0]}"
        text, pointers = _POINTS_BACK.subn(subject, own, count=1)
        text = text if pointers else f"{own} {subject}"
        if new or not old:
            return text
        is_range = re.search(r"@p\d+ (?:to|through|-) |between @p", self.earlier)
        return f"{text} in {(' to ' if is_range else ' and ').join(old)}"

    def completed(self, text: str) -> str | None:
        """None if the question stands by itself."""
        continues = _CONTINUES.match(text)
        own = text[continues.end() :].strip() if continues else text
        rest = cues.without(own, _BEFORE, _AGGREGATE, cues.IN_PERCENT).split()
        asks = cues.ASKS.search(own) or cues.YES_OR_NO.match(own)
        is_fragment = not asks and all(token in IDLE for token in rest if token[0].islower())
        has_measure = any(self._slot(mark) in (_MEASURE, Noun) for mark in marks(own))
        if is_fragment and (continues or not (has_measure or "total" in rest)):
            if (whole := self._substituted(own)) == self.earlier:
                raise Unread("the question adds nothing to the one before")
            return whole
        points_back = _POINTS_BACK.search(own) and not (has_measure and marks(own, "V"))
        names_nothing = not (marks(own) or "total" in rest)
        return self._carried(own) if continues or points_back or names_nothing else None
