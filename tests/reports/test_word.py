import zipfile

from ltmm import read_report


def run(text, setting=""):
    return f"<w:r><w:rPr>{setting}</w:rPr><w:t>{text}</w:t></w:r>"


def read_word(path, paragraph, rows):
    cells = ("".join(f"<w:tc><w:p>{cell}</w:p></w:tc>" for cell in row) for row in rows)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body><w:p>{run(paragraph)}</w:p><w:tbl>{table}</w:tbl></w:body></w:document>",
        )
    return read_report(path)


def test_a_table_is_read_as_it_is_seen(tmp_path):
    rows = [
        ["", run(2023), run(2024)],
        [
            run("Sales"),
            run(12) + run(1, '<w:vertAlign w:val="superscript"/>'),
            run(15) + run(9, "<w:vanish/>"),
        ],
        [run("Rent"), run(3) + run(2, '<w:position w:val="6"/>'), run(4) + f"<w:del>{run(7)}</w:del>"],
    ]
    [table] = read_word(tmp_path / "a.docx", "Results in £000", rows).tables
    assert [figure.value for figure in table.figures] == [12000, 15000, 3000, 4000]


def test_a_list_is_also_records(tmp_path):
    rows = [["Customer", "Region", "Sales"], ["Ash", "North", 5], ["Elm", "North", 6], ["Oak", "South", 7]]
    report = read_word(tmp_path / "a.docx", "Sales in TEUR", [list(map(run, row)) for row in rows])
    assert report.records[0].frame["Sales"].tolist() == [5000, 6000, 7000]
