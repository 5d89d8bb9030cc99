"""Reading a PDF's text layer into paragraphs and grids.

A PDF knows only where its glyphs stand, so the rest is inferred, in this order:

    document   opens the file, and sets aside pages that are scanned, garbled or damaged
    words      runs of text, and the rules drawn under them (`drawings`), turned upright (`geometry`)
    lines      runs on one baseline, with signs attached and footnote `marks` dropped
    margins    running headers, footers and page numbers
    flow       columns of text, in reading order
    regions    which lines are tables
    table      each as a grid, from its `body`, its `headers` and the columns that these are `spanning`
    prose      paragraphs and headings
    reader     all of these, and what runs over from page to page

Each step asks `wording` what a piece of text is.
"""

from ltmm.reports.pdf.reader import read_pdf

__all__ = ["read_pdf"]
