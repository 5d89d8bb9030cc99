"""Names that are close to another figure's: a loss, a net amount, a restated one, and `that year`."""

import openpyxl
import pytest

import ltmm

LOSSES = """# Quill Labs, Inc.

Annual report for the fiscal year ended June 30, 2024

## Consolidated Statements of Operations

(in thousands, except per share data)

| Year ended June 30, | 2024 | 2023 | 2022 | 2021 |
|---|---|---|---|---|
| Revenue | $9,100 | $7,300 | $6,200 | $5,900 |
| Cost of revenue | 4,000 | 3,500 | 3,100 | 2,400 |
| Rent | 212 | 204 | 198 | 171 |
| Operating income (loss) | (310) | (840) | (1,270) | 650 |
| Interest income (expense), net | 125 | (135) | (145) | (115) |
| Net income (loss) | $(185) | $(975) | $(1,415) | $535 |

## Consolidated Balance Sheets

(in thousands)

| June 30, | 2024 | 2023 |
|---|---|---|
| Total assets | $8,200 | $7,700 |
| Total liabilities | 8,650 | 8,330 |
| Total stockholders' deficit | (450) | (630) |

## Quarterly results

(in thousands)

| Three months ended | Sep 30, 2023 | Dec 31, 2023 | Mar 31, 2024 | Jun 30, 2024 |
|---|---|---|---|---|
| Revenue | $2,050 | $2,150 | $2,350 | $2,550 |
"""
BRITISH = """# Fenby Tools plc

## Consolidated profit and loss account

| £'000 | 2024 | 2023 |
|---|---|---|
| Turnover | 9,400 | 8,800 |
| Cost of sales | (6,250) | (6,100) |
| Gross profit | 3,150 | 2,700 |
| Interest receivable | 35 | 25 |
| Interest payable and similar charges | (215) | (190) |
| Profit for the financial year | 910 | 740 |
| Earnings per share | 9.1p | 7.4p |

## Consolidated balance sheet

| £'000 | 2024 | 2023 |
|---|---|---|
| Fixed assets | | |
| Intangible assets | 410 | 450 |
| Tangible assets | 3,300 | 3,120 |
| | 3,710 | 3,570 |
| Current assets | | |
| Stocks | 1,240 | 1,110 |
| Debtors | 1,630 | 1,520 |
| | 2,870 | 2,630 |
| Creditors: amounts falling due within one year | (1,450) | (1,390) |
| Net current assets | 1,420 | 1,240 |
| Total assets less current liabilities | 5,130 | 4,810 |
| Creditors: amounts falling due after more than one year | (900) | (980) |
| Net assets | 4,230 | 3,830 |
| Called up share capital | 500 | 500 |
| Profit and loss account | 3,730 | 3,330 |
| Shareholders' funds | 4,230 | 3,830 |
"""
GROUP = """# Ostwind AG

All amounts in EUR million.

## Consolidated income statement

| | 2024 | 2023 (restated) | 2023 (as originally reported) |
|---|---|---|---|
| Revenue | 940 | 815 | 852 |
| Operating profit | 131 | 102 | 111 |

## Consolidated balance sheet

| | 31 December 2024 | 31 December 2023 |
|---|---|---|
| Total assets | 1,310 | 1,240 |
| Non-current liabilities | | |
| Borrowings | 345 | 325 |
| Current liabilities | | |
| Borrowings | 118 | 107 |
| Trade and other payables | 152 | 149 |

## Segment information

| 2024 | Rail | Ports | Group |
|---|---|---|---|
| Revenue | 610 | 330 | 940 |
| Operating profit | 149 | (18) | 131 |

| 2023 | Rail | Ports | Group |
|---|---|---|---|
| Revenue | 520 | 295 | 815 |
| Operating profit | 130 | (28) | 102 |
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "report.md").write_text(text, encoding="utf-8")
        return ltmm.read_report(tmp_path / "report.md")

    return read


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        (LOSSES, "Did the net loss widen in 2024?", "no"),
        (LOSSES, "Did the net loss narrow in 2024?", "yes"),
        (LOSSES, "Did the net loss improve in 2024?", "yes"),
        (LOSSES, "Did the net loss increase in 2022?", "yes"),
        (LOSSES, "Did net income increase in 2024?", "yes"),
        (LOSSES, "Was there a net loss in 2021?", "no"),
        (LOSSES, "Was there a net loss in 2022?", "yes"),
        (LOSSES, "Was the operating loss larger in 2023 than in 2024?", "yes"),
        (LOSSES, "In how many years did the net loss exceed $500 thousand?", 2),
        (LOSSES, "In which year did the net loss narrow the most?", "2024"),
        (LOSSES, "Which year had the largest net loss?", "2022"),
        (LOSSES, "Net interest expense in 2023?", 135e3),
        (LOSSES, "Net interest expense in 2024?", -125e3),
        (LOSSES, "Average quarterly revenue in fiscal 2024?", 2_275e3),
        (BRITISH, "Net interest expense in 2024?", 180e3),
        (BRITISH, "Total assets in 2024?", 6_580e3),
        (BRITISH, "Total liabilities in 2024?", 2_350e3),
        (BRITISH, "Net assets in 2024?", 4_230e3),
        (BRITISH, "What was the 2024 gross margin, defined as 100 * gross profit / revenue?", 3_150 / 9_400),
        (BRITISH, "What was the 2024 gross margin, defined as gross profit / revenue * 100?", 3_150 / 9_400),
        (GROUP, "What were borrowings in 2024?", 463e6),
        (GROUP, "What were non-current borrowings in 2024?", 345e6),
        (GROUP, "By how much was 2023 revenue restated?", -37e6),
        (GROUP, "What was the effect of the restatement on 2023 operating profit?", -9e6),
    ],
    ids=lambda one: one if isinstance(one, str) and "\n" not in one else "",
)
def test_a_name_means_its_own_figure(read, no_generator, text, question, value):
    answer = ltmm.ask(read(text), question)
    assert answer.value == (value if isinstance(value, str) else pytest.approx(value)), str(answer)


@pytest.mark.parametrize(
    ("text", "question", "reason"),
    [
        (LOSSES, "What was the net loss in 2021?", "a profit"),
        (LOSSES, "ROE in 2024?", "negative"),
        (LOSSES, "Revenue in calendar 2023?", "not found"),
        (BRITISH, "What were net assets per share?", "not found"),
        (BRITISH, "Net income divided by EPS in 2024?", "pence"),
    ],
    ids=lambda one: "" if "\n" in one else one,
)
def test_what_would_mislead_is_refused(read, no_generator, text, question, reason):
    answer = ltmm.ask(read(text), question)
    assert answer.value is None, str(answer)
    assert reason in answer.reason


@pytest.mark.parametrize(
    ("text", "questions", "value"),
    [
        (GROUP, ["Rail revenue in 2023?", "What was its operating margin?"], 0.25),
        (GROUP, ["Rail revenue in 2024?", "And Ports?", "And in 2023?", "And operating profit?"], -28e6),
        (GROUP, ["Which segment had the most revenue in 2023?", "What was its operating profit?"], 130e6),
        (LOSSES, ["Revenue growth in 2022?", "What was net loss in the same year?"], -1_415e3),
        (LOSSES, ["Cost of revenue in 2023?", "What was revenue then?"], 7_300e3),
        (LOSSES, ["Revenue in 2022?", "What was rent that year?"], 198e3),
        (LOSSES, ["Which year had the largest net loss?", "What was revenue that year?"], 6_200e3),
    ],
    ids=lambda one: one[-1] if isinstance(one, list) else "",
)
def test_a_follow_up_keeps_the_part_and_the_period(read, no_generator, text, questions, value):
    report, answer = read(text), None
    for question in questions:
        answer = ltmm.ask(report, question, after=answer)
    assert answer.value == pytest.approx(value), str(answer)


def test_a_named_report_is_not_superseded(tmp_path, check):
    for year, revenues in (2023, "$510 | $470"), (2024, "$560 | $495"):
        (tmp_path / f"{year}.md").write_text(
            f"# Larch Corp.\n\nAnnual report for the year ended December 31, {year}\n\n"
            f"## Consolidated income statement\n\n| | {year} | {year - 1} |\n|---|---|---|\n"
            f"| Revenue | {revenues} |\n| Net income | 41 | 37 |",
            encoding="utf-8",
        )
    check(tmp_path, "What was revenue in 2023?", 495)
    check(tmp_path, "What was revenue in 2023 according to the 2023 annual report?", 510)
    check(tmp_path, "In the FY2023 10-K, what was 2022 revenue?", 470)


def test_a_heading_is_the_sum_of_its_nested_accounts(tmp_path, no_generator):
    book = openpyxl.Workbook()
    rows = [
        (0, None, 2024, 2025),
        (0, "Revenue", 900, 950),
        (0, "Overheads"),
        (1, "Office"),
        (2, "Cleaning", 31, 33),
        (2, "Power", 17, 19),
        (1, "Total office", 48, 52),
        (1, "Insurance", 11, 13),
        (1, "Marketing", 23, 29),
    ]
    for number, (indent, *cells) in enumerate(rows, 1):
        book.active.append(cells)
        book.active.cell(number, 1).alignment = openpyxl.styles.Alignment(indent=indent)
    book.save(tmp_path / "costs.xlsx")
    assert ltmm.ask(tmp_path / "costs.xlsx", "Overheads in 2025?").value == 94
