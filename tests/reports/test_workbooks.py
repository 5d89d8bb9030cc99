import contextlib
import datetime
import random
import re
import zipfile

import openpyxl
import pytest
import xlwt

from ltmm import LtmmError, read_report


def test_a_workbooks_stored_values(tmp_path, plain, workbook):
    rows = [
        [None, datetime.date(2024, 12, 31), 2023],
        ["Café sales", 1234500, 1100],
        ["Other, net", -48.3, "-"],
    ]
    formats = {"B1": "yyyy", "B2": "#,##0.0,", "B4": "0.0%", "C4": "0%"}
    path = workbook(tmp_path / "a.xlsx", [*rows, ["Margin", 0.125, 0.11]], formats)
    [header, sales, *rest] = plain(read_report(path).tables[0])
    assert [header, *rest] == [["2024", "2023"], ["Other, net", "-48.3", "0"], ["Margin", "12.5%", "11%"]]
    assert float(sales[1]) == 1234.5
    figure = read_report(path).tables[0].figures[0]
    assert (figure.value, figure.unit.scale, figure.cell) == (1234500, 1000, "B2")


def test_every_sheet_is_read_and_its_name_kept(tmp_path, plain):
    book = openpyxl.Workbook()
    for title, value in ("North", 1.234), ("South", 5):
        sheet = book.create_sheet(title)
        sheet.append([None, datetime.datetime(2024, 3, 31)])
        sheet.append(["Sales", value])
    book.save(tmp_path / "a.xlsx")
    assert [(t.caption, plain(t)) for t in read_report(tmp_path / "a.xlsx").tables] == [
        ("North", [["March 31, 2024"], ["Sales", "1.234"]]),
        ("South", [["March 31, 2024"], ["Sales", "5"]]),
    ]


def test_hidden_sheets_are_not_read_and_units_stay_on_their_sheet(tmp_path):
    book = openpyxl.Workbook()
    for title, caption in ("Results", "In millions"), ("Pay", None), ("Old", None):
        sheet = book.create_sheet(title)
        for row in [caption], [None, 2024], ["Total", "$275"]:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    tables = read_report(tmp_path / "a.xlsx").tables
    assert [(table.sheet, table.figures[0].value) for table in tables] == [("Results", 275e6), ("Pay", 275)]


def test_a_formula_without_a_value_is_not_an_empty_cell(tmp_path, workbook):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 5], ["Total", "=SUM(B2)"]])
    with pytest.raises(LtmmError, match="cell B3: its formula has no saved value"):
        read_report(path)


def test_a_far_formatted_cell_costs_nothing(tmp_path, plain, workbook):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 5]], {"XFD1048576": "0%"})
    assert plain(read_report(path).tables[0]) == [["2024"], ["Sales", "5"]]


# A row is a name, its values and their number format. The third row and column C are hidden.
ROWS = [
    (None, [2023, 2099, 2024], "General"),
    ("Revenue", [1200000, 1, 1500000], "[$€-407]#,##0,"),
    ("Draft", [7, 7, 7], "General"),
    ("Margin", [0.125, 1, 0.25], "0.0%"),
]


def write_xlsx(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Results"
    for r, (name, values, number_format) in enumerate(ROWS, 1):
        sheet.append([name, *values])
        for cell in sheet[r][1:]:
            cell.number_format = number_format
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(path)


def rewrite_sheet(path, change, part="sheet1.xml"):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, change(content.decode()) if name.endswith(part) else content)


def write_reordered(path):
    write_xlsx(path)
    rewrite_sheet(path, lambda xml: re.sub(r'<c (r="\w+") ([^>/]+)', r"<c \2 \1", xml))


def write_prefixed(path):
    write_xlsx(path)
    rewrite_sheet(path, lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="))


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Results")
    for r, (name, values, number_format) in enumerate(ROWS):
        sheet.write(r, 0, name)
        for c, value in enumerate(values, 1):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str=number_format))
    sheet.row(2).hidden = sheet.col(2).hidden = True
    book.add_sheet("Old").visibility = 1
    book.save(path)


def write_ods(path):
    kinds = {"Revenue": '"currency" table:style-name="euros"', "Margin": '"percentage"'}
    rows = ""
    for name, values, _ in ROWS:
        rows += '<table:table-row table:visibility="collapse">' if name == "Draft" else "<table:table-row>"
        rows += (
            f'<table:table-cell office:value-type="string"><text:p>{name or ""}</text:p></table:table-cell>'
        )
        kind = kinds.get(name, '"float"')
        rows += "".join(f'<table:table-cell office:value-type={kind} office:value="{v}"/>' for v in values)
        rows += '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    names = {name: name for name in ("office", "table", "text", "style")} | {"number": "datastyle"}
    spaces = " ".join(f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0"' for a, b in names.items())
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <number:currency-style style:name="N1"><number:currency-symbol>€</number:currency-symbol>
        <number:number number:display-factor="1000"/></number:currency-style>
        <style:style style:name="euros" style:family="table-cell" style:data-style-name="N1"/>
        <style:style style:name="off" style:family="table"><style:table-properties table:display="false"/>
        </style:style></office:automatic-styles><office:body><office:spreadsheet>
        <table:table table:name="Results"><table:table-column table:number-columns-repeated="2"/>
        <table:table-column table:visibility="collapse"/>{rows}</table:table>
        <table:table table:name="Old" table:style-name="off"></table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)


WRITERS = {
    "a.xlsx": write_xlsx,
    "a.xlsm": write_xlsx,
    "a.xls": write_xls,
    "a.ods": write_ods,
    "misnamed.xls": write_xlsx,
    "misnamed.ods": write_xlsx,
    "reordered.xlsx": write_reordered,
    "prefixed.xlsx": write_prefixed,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_has_its_units_and_leaves_out_what_is_hidden(tmp_path, name):
    WRITERS[name](tmp_path / name)
    report = read_report(tmp_path / name)
    assert [(f.cell, f.value, *f.unit) for table in report.tables for f in table.figures] == [
        ("B2", 1200000, "money", "€", 1000),
        ("D2", 1500000, "money", "€", 1000),
        ("B4", 0.125, "percent", "", 1),
        ("D4", 0.25, "percent", "", 1),
    ]
    assert report.documents[0].left_out == [
        "sheet 'Results': row 3 is hidden",
        "sheet 'Results': column C is hidden",
        "sheet 'Old' is hidden",
    ]


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods"])
def test_a_damaged_workbook_is_read_or_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    whole, chance = path.read_bytes(), random.Random(0)
    for _ in range(60):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(2) + whole[at + 2 :]]))
        with contextlib.suppress(LtmmError):
            read_report(path)


@pytest.mark.parametrize(
    ("number_format", "value", "unit"),
    [
        ('#,##0.0,,"m"', 2500000, ("number", "", 10**6)),
        ('"£"#,##0,"k";("£"#,##0,"k")', 2500000, ("money", "£", 1000)),
        ('#,##0 "kr"', 2500000, ("money", "kr", 1)),
        ("[$CHF-807] #,##0", 2500000, ("money", "CHF", 1)),
        ("[$-409]#,##0", 2500000, ("number", "", 1)),
        ('_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', 2500000, ("money", "$", 1)),
        ('0.0"%"', 25000, ("percent", "", 1)),
    ],
)
def test_number_formats_are_units(tmp_path, workbook, number_format, value, unit):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 2500000]], {"B2": number_format})
    [figure] = read_report(path).tables[0].figures
    assert (figure.value, figure.unit) == (value, unit)


def test_placeholder_zeros_are_not_results(tmp_path, workbook):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 5], ["Check", "=B2-5"], ["Total", "=B2"]])
    rewrite_sheet(path, lambda xml: re.sub(r"<v ?/>|<v></v>", "<v>0</v>", xml))
    with pytest.raises(LtmmError, match="cell B3: its formula has only a placeholder"):
        read_report(path)
    rewrite_sheet(path, lambda xml: xml.replace("<f>B2</f><v>0", "<f>B2</f><v>5"))
    assert [figure.value for figure in read_report(path).tables[0].figures] == [5, 0, 5]


@pytest.mark.parametrize(
    ("far", "value"),
    [("CA1000000", "<v>1</v>"), ("Z1000000", "<v>1</v>"), ("CA1000000", "<is><t>a</t></is>")],
)
def test_a_far_value_is_refused_before_it_takes_memory(tmp_path, monkeypatch, far, value):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    write_xlsx(path := tmp_path / "a.xlsx")
    row = f'<row r="1000000"><c r="{far}">{value}</c></row>'
    rewrite_sheet(path, lambda xml: xml.replace("<sheetData>", f"<sheetData>{row}"))
    with pytest.raises(LtmmError, match="cells, with the empty ones"):
        read_report(path)


@pytest.mark.parametrize("sheet", ['table:name="Results">', 'table:style-name="off">'])
def test_repeated_cells_are_refused_before_they_take_memory(tmp_path, monkeypatch, sheet):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    write_ods(path := tmp_path / "a.ods")
    cell = '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="90"/>'
    rows = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    rewrite_sheet(path, lambda xml: xml.replace(sheet, sheet + rows), "content.xml")
    with pytest.raises(LtmmError, match="cells, with the empty ones"):
        read_report(path)


def test_a_merged_header_is_seen_though_its_first_column_is_hidden(tmp_path, workbook, plain):
    rows = [[None, 2024], ["Item", "Draft", "Actual", "Budget"], ["Sales", 1, 2, 3]]
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", rows, merged=["B1:D1"]))
    book.active.column_dimensions["B"].hidden = True
    book.save(tmp_path / "a.xlsx")
    [table] = read_report(tmp_path / "a.xlsx").tables
    assert plain(table) == [["2024 Actual", "2024 Budget"], ["Sales", "2", "3"]]


def test_spaces_before_a_name_indent_it(tmp_path, workbook):
    rows = [[None, 2025], ["Costs"], ["  Car"], ["    Fuel", 400], ["  Rent", 120]]
    [table] = read_report(workbook(tmp_path / "a.xlsx", rows)).tables
    assert [row.headings for row in table.rows] == [("Costs", "Car"), ("Costs",)]
