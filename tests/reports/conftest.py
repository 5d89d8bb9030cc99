import openpyxl
import pytest

from ltmm import read_report


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_report(tmp_path / name)

    return read


@pytest.fixture
def plain():
    def plain(table):
        rows = (
            [": ".join([*row.headings, row.name]), *(a and a.digits + "%" * a.percent for a in row.amounts)]
            for row in table.rows
        )
        return [table.header[1:], *rows]

    return plain


@pytest.fixture
def workbook():
    def workbook(path, rows, formats=None, merged=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell, number_format in (formats or {}).items():
            book.active[cell].number_format = number_format
        for area in merged:
            book.active.merge_cells(area)
        book.save(path)
        return path

    return workbook
