"""A document's outline: its page furniture, and which lines are headings."""

import re
from collections import Counter, defaultdict

from ltmm.quantities.amounts import is_amount
from ltmm.reports.dates import is_only_period
from ltmm.reports.layout import Block, Grid, Paragraph
from ltmm.reports.statements import titled_statement
from ltmm.reports.wording import is_only_units, stated_units

_EDGE_BLOCKS = 5
_LONGEST_FURNITURE = 130
_LEAST_PAGES = 4
_ALWAYS_FURNITURE = re.compile(
    r"(?i)(?:page |[a-z]{1,2} ?-|- )? ?\d{1,3}(?: -|\.)?|(?:table of )?contents|index"
)
_FOOTNOTE = re.compile(r"\(\w\) ?.{40}|[*†]|Notes?: |/s/")
_MOST_WORDS = 7
PART = re.compile(r"(?i)(?:note|item) \d+[a-z]?\b")
_NOTE_TITLE = re.compile(r"(?i:note) \d{1,2}[A-Z]?\b[ .:–—-]+[A-Z][^.]{2,100}(?<![:,;])")
_MOST_WORDS_RUN_IN = 10
_RUN_IN = re.compile(r"(?!(?i:notes?|sources?)$)(?:\d\d?\. )?[A-Z].{2,90}")
_AFTER_A_RUN_IN = re.compile(r" ?[.:–—-]+ ?[A-Z\d“\"(]")
_ASIDE = re.compile(r"(?i)\(.*\)|unaudited|\W*continued\W*|(?:see|the) accompanying .*|see notes? .*")


def is_aside(text: str) -> bool:
    """Whether a line under a title only gives its units, its period or its state."""
    if _ASIDE.fullmatch(text):
        return True
    if len(text) > _LONGEST_FURNITURE or titled_statement(text):
        return False
    return is_only_units(text) or is_only_period(text)


def is_note_title(text: str) -> bool:
    """Some filings set `Note 7 — Inventories` like any other text."""
    return bool(_NOTE_TITLE.fullmatch(text))


def is_footnote(text: str) -> bool:
    """Notes and signatures are often in italics, and are no headings."""
    return bool(_FOOTNOTE.match(text)) or (
        text.endswith(".") and len(text.split()) > _MOST_WORDS and not PART.match(text)
    )


def run_in_heading(text: str, emphasised: str) -> str:
    """The heading that opens a paragraph, if its first and `emphasised` words are one."""
    name = emphasised.rstrip(" .:–—-")
    is_name = _RUN_IN.fullmatch(name) and len(name.split()) <= _MOST_WORDS_RUN_IN and text.startswith(name)
    return name if is_name and _AFTER_A_RUN_IN.match(text, len(name)) and not is_aside(name) else ""


def with_heading_settled(paragraph: Paragraph) -> Paragraph:
    """A title is a heading in any style, and an aside or a footnote in none."""
    text = paragraph.text
    is_title = is_note_title(text) or (titled_statement(text) and not text.endswith((".", ":")))
    is_heading = bool(paragraph.heading or is_title) and not is_aside(text) and not is_footnote(text)
    return paragraph if is_heading == paragraph.heading else paragraph._replace(heading=is_heading)


def without_furniture(blocks: list[Block]) -> list[Block]:
    """Drop page numbers, and the lines that recur at the top or bottom of many pages."""
    pages: dict[int, list[int]] = defaultdict(list)
    for position, block in enumerate(blocks):
        if isinstance(block, Paragraph | Grid) and block.page:
            pages[block.page].append(position)
    texts = {}
    for positions in pages.values():
        for edge in positions[:_EDGE_BLOCKS], positions[:-_EDGE_BLOCKS:-1]:
            for position in edge:
                if not (text := _line(blocks[position])):
                    break
                texts[position] = text
    patterns = {position: re.sub(r"\d+", "0", text) for position, text in texts.items()}
    counts = Counter(patterns.values())
    dropped = {
        position
        for position, text in texts.items()
        if _ALWAYS_FURNITURE.fullmatch(text)
        or (counts[patterns[position]] >= _LEAST_PAGES and not _says_something(text))
    }
    return [block for position, block in enumerate(blocks) if position not in dropped]


def _line(block: Block) -> str:
    """The text of a block that is short enough to be furniture."""
    text = block.text if isinstance(block, Paragraph) else ""
    if isinstance(block, Grid) and sum(map(bool, block.rows)) == 1:
        texts = [cell.text for row in block.rows for cell in row]
        text = (
            " ".join(texts) if sum(map(is_amount, texts)) <= 1 else ""
        )  # A page number, and not a last row.
    return text if len(text) <= _LONGEST_FURNITURE else ""


def _says_something(text: str) -> bool:
    return bool(
        stated_units(text).scale
        or titled_statement(text)
        or text.endswith(":")
        or re.search(r"(?i)\bended\b", text)
    )
