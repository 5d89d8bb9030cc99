"""A follow-up as a whole question, from its marks and those of the question before."""

import re

from ltmm.answering.question import cues
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import MARK, Legend
from ltmm.answering.records.patterns import MOVES, SUPERLATIVE
from ltmm.answering.records.senses import Noun
from ltmm.answering.records.words import IDLE

_CONTINUES = re.compile(r"^(?:(?:ok|okay|so|now|then|thanks|and|,) )*(?:and|(?:what|how) about|same(?: thing)?|ok|now)\b")
_POINTS_BACK = re.compile(r"\b(?:that|it|its|this(?! (?:year|quarter|month))|those|these|they|them|their)\b(?! (?:were|was|are) V)")
_PERIOD = re.compile(r"@p\d+")
_YEAR_BEFORE = re.compile(r"\b(?:the |a )?(?:(?:prior|previous|last) year|year (?:before|earlier|ago))\b")
_OPERATION = re.compile(rf"{SUPERLATIVE}|\b(?:average|median)\b")


class Follower:
    def __init__(self, earlier: str, winner: OneOf | None, legend: Legend, ledger: Ledger) -> None:
        self.earlier, self.winner, self.legend, self.ledger = earlier, winner, legend, ledger

    def _slot(self, mark: str) -> object:
        """What a mark takes the place of: another value of its column, another measure."""
        sense = self.legend[mark]
        if mark[0] in "NF" or (isinstance(sense, OneOf) and sense.column is self.ledger.metric):
            return "measure"
        return (sense.column, sense.is_negated) if isinstance(sense, OneOf) else type(sense)

    def _with_periods(self, text: str, own: str) -> str:
        periods = self.legend.periods
        old, new = ([int(mark[2:]) for mark in _PERIOD.findall(one)] for one in (text, own))
        if _YEAR_BEFORE.search(own) and old and all(periods[n].year for n in old):
            return _PERIOD.sub(lambda mark: self._year_before(int(mark[0][2:])), text)
        if not new:
            return text
        marks = []
        for n in new:
            phrase = periods[n]
            if old and len(old) == 1 and phrase.is_bare_year:
                phrase = phrase.filled_from(periods[old[0]])
            elif old and not phrase.year:
                phrase = phrase._replace(year=periods[old[-1]].year, fiscal=periods[old[-1]].fiscal)
            marks.append(self.legend.period(phrase))
        if len(old) == len(new):
            return _PERIOD.sub(lambda _: marks.pop(0), text)
        return f"{_PERIOD.sub(' ', text)} {' '.join(re.findall(r'from|between', own))} {' to '.join(marks) if ' to ' in own else ' and '.join(marks)}"

    def _year_before(self, number: int) -> str:
        phrase = self.legend.periods[number]
        return self.legend.period(phrase._replace(year=(phrase.year or 0) - 1))

    def _substituted(self, own: str) -> str:
        """`And in the West?` is the same question with another value."""
        text = self._with_periods(self.earlier, own)
        slots: dict[object, list[str]] = {}
        for mark in MARK.findall(own):
            slots.setdefault(self._slot(mark), []).append(mark)
        for slot, marks in slots.items():
            old = [mark for mark in MARK.findall(text) if self._slot(mark) == slot]
            is_side = " than " in text or re.search(rf"\b(?:{cues.SHARE})\b", text)
            if old and marks[0][0] in "CS" or old:
                text = re.sub(rf"\b{old[0]}\b", " and ".join(marks), text)
                text = " ".join(token for token in text.split() if is_side or token not in old[1:])
            elif marks[0][0] != "C":
                text += f" for {' and '.join(marks)}"
        if (new := _OPERATION.search(own)) and (old_word := _OPERATION.search(text)):
            text = text.replace(old_word[0], new[0], 1)
        elif new:
            return self._carried(f"what is the {own}")
        if "percent" in own.split():
            text += " in percent"
        return text

    def _carried(self, own: str) -> str:
        """`By how much did it grow?` is another question about the same rows."""
        slots = {self._slot(mark) for mark in MARK.findall(own)}
        columns = {self.legend[mark] for mark in MARK.findall(own) if mark[0] == "C"}
        kept = [
            mark
            for mark in MARK.findall(self.earlier)
            if mark[0] in "VNFRD" and self._slot(mark) not in slots and getattr(self.legend[mark], "column", None) not in columns
        ]
        if re.search(r"\bhow many\b", own):
            kept = [mark for mark in kept if mark[0] != "N"] + ([] if MARK.search(own) and not _POINTS_BACK.search(own) else [self.legend.mark(Noun())] * (not MARK.search(own)))
        if self.winner and _POINTS_BACK.search(own):
            kept.append(self.legend.mark(self.winner))
        aggregate = re.search(r"\b(?:how many|average|median)\b", self.earlier)
        if aggregate and (MOVES.search(own) or cues.AGAINST.search(own)) and not _OPERATION.search(own):
            kept[:0] = [aggregate[0].replace("how many", "count"), *(mark for mark in MARK.findall(self.earlier) if mark[0] == "C")]
        subject = " and ".join(kept) if len({self._slot(m) for m in kept if MARK.fullmatch(m)}) < len(kept) else " ".join(kept)
        text, found = _POINTS_BACK.subn(subject, own, count=1)
        text = text if found else f"{own} {subject}"
        old, new = _PERIOD.findall(self.earlier), _PERIOD.findall(own)
        compares = MOVES.search(own) or cues.AGAINST.search(own)
        if not new:
            return f"{text} {'from ' * (len(old) > 1)}{' to '.join(old)}"
        if compares and len(new) == len(old) == 1:
            dated = self._with_periods(old[0], new[0])
            return text.replace(new[0], dated) + f" {old[0]}" if " than " not in text else text.replace(new[0], dated).replace(" than ", f" {old[0]} than ")
        return text

    def completed(self, text: str) -> str | None:
        """None if the question stands by itself."""
        continues = _CONTINUES.match(text)
        own = text[continues.end() :].strip() if continues else text
        words = [token for token in _YEAR_BEFORE.sub(" ", _OPERATION.sub(" ", own)).split() if token[0].islower() and token not in IDLE | {"percent", "terms"}]
        asks = cues.ASKS.search(own) or cues.YES_OR_NO.match(own)
        has_measure = any(self._slot(mark) == "measure" or mark[0] == "R" for mark in MARK.findall(own))
        if not (words or asks) and (continues or not has_measure):
            return self._substituted(own)
        is_bare = not has_measure and not any(mark[0] == "V" for mark in MARK.findall(own))
        if continues or _POINTS_BACK.search(own) and not (has_measure and _PERIOD.search(own)) or is_bare and not cues.WHICH.search(own):
            return self._carried(own)
        return None
