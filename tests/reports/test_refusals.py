import io
import zipfile

import pytest

from ltmm import LtmmError, read_report
from ltmm.reports.report import MAX_FILES, MAX_PDF_BYTES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pptx", b"PK", "PPTX files cannot be read"),
        ("a.docx", b"PK", "is not a Word document"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "is not a workbook"),
        ("a.ods", b"PK", "is not a workbook"),
        ("a.csv", "Item,2024\nSales,£5\nOwner".encode() + b"\x92s copy", "mixes two encodings: line 2"),
        ("a.csv", b"%PDF-1.7", "is not text"),
        ("a.xlsx", "a,b", "is not a workbook"),
        ("a.xls", "<html><table>", "is not a workbook, whatever its name says.*[.]html"),
        ("a.xlsx", "", "is empty"),
        ("a.docx", "", "is empty"),
        ("a.md", "| | 2024 | 2023 | Note\n|-|-|-|\n| Sales | 5 | 4 |", "need the same number of cells"),
        ("a.csv", "", "holds no text or table"),
        ("a.csv.gz", b"\x1f\x8b\x08", "a.csv.gz: "),
        ("a.csv", ";2024;2023\nSales;1.234;1.100", r"1\.100 can be read in two ways: files with semicolons"),
        ("a.tsv", "\t2024\t2023\nSales\t1.234\t12,5\nRent\t3.5\t1", "some numbers have a decimal point"),
        ("a.csv", ',2024\nSales,"5\nRent,4\n', "line 3: a quotation mark"),
        ("a.csv", "Item,2024,2023\nSales,1,234,1,100\nRent,5,4", "line 2: has more cells than the header"),
        ("a.csv", "a," * 600 + "\n" + "1," * 600, "more than 500 columns"),
        ("a.csv", "a,1\n" * 250_001, "more than 500,000 cells"),
        ("a.txt", "word " * 2_000_001, "more than 10,000,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(read, name, content, message):
    with pytest.raises(LtmmError, match=message) as error:
        read(name, content)
    assert name in str(error.value)


def test_a_bad_table_costs_only_itself(read, plain):
    report = read("a.tsv", "\t2024\nSales\t5\n\n\tNorth\tSouth\nRent\t1.234\t12,5\nPay\t3.5\t1")
    assert list(map(plain, report.tables)) == [[["2024"], ["Sales", "5"]]]
    [problem] = report.problems
    assert problem.startswith("a.tsv: the table: 1.234 can be read in two ways")


def test_a_folder_without_reports_or_with_too_many_is_refused(tmp_path):
    with pytest.raises(LtmmError, match="holds no PDF"):
        read_report(tmp_path)
    for n in range(MAX_FILES + 1):
        (tmp_path / f"{n}.csv").touch()
    with pytest.raises(LtmmError, match="more than 100 files"):
        read_report(tmp_path)


def test_a_pdf_has_a_size_limit(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(MAX_PDF_BYTES + 1)
    with pytest.raises(LtmmError, match=r"a\.pdf: has more than 268,435,456 bytes"):
        read_report(tmp_path / "a.pdf")


def test_a_badly_aligned_table_of_a_text_costs_only_itself(read):
    bad = "           2022       2023   2024\nRent     1200000000   1300   1\n"
    bad += "Pay      1200000000   1400   2\nFees     12   34\n"
    report = read("a.txt", f"       2024\nSales  5\n\nThe costs follow.\n\n{bad}")
    assert report.tables[0].figures[0].value == 5
    assert "12 and 34 are in one column" in report.problems[0]


def archive(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as parts:
        parts.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "a.docx"])
@pytest.mark.parametrize("entity", ['"text"', 'SYSTEM "other.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_refused(read, name, entity, encoding):
    xml = f"<!DOCTYPE a [<!ENTITY e {entity}>]><a>&e;</a>"
    with pytest.raises(LtmmError, match="declares XML entities"):
        read(name, archive("content.xml", xml.encode(encoding)))


def test_every_part_counts_towards_the_unpacked_size(read, monkeypatch):
    monkeypatch.setattr("ltmm.reports.packed.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(LtmmError, match="more than 1,000 bytes when unpacked"):
        read("a.xlsx", archive("xl/worksheets/sheet1.dat", " " * 2000))


def test_a_word_document_of_countless_paragraphs_is_refused(read):
    with pytest.raises(LtmmError, match="more than 1,000,000 XML elements"):
        read("a.docx", archive("word/document.xml", "<p/>" * 1_000_001))
