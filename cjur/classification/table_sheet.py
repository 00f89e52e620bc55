"""Finds the one table in a CSV file or a workbook, and streams its rows."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import openpyxl
from django.utils.translation import gettext as _

from slc.kernel.errors import Invalid

HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 256
# How many a refusal names.
MAX_SHEETS = 10
MAX_EXPANDED_BYTES = 50 * 2**20
_LAST_ROW_OF_A_SHEET = 2**20

# Each row with its number, as a spreadsheet shows it.
Rows = Iterator[tuple[int, list[str]]]
IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    # Those under the header. Reading them may raise Invalid.
    rows: Rows
    is_text: bool
    # Empty for a workbook.
    separator: str = ""
    header_line: int = 1


def find_sheet(content: bytes, is_header: IsHeader) -> Sheet | None:
    """Return the table, or None where no header is near the top."""
    if content.startswith(b"PK\x03\x04"):
        return _in_workbook(io.BytesIO(content), is_header)
    # With a blank line below it, a quote left open in the last row is found as any other is.
    text = content.decode("utf-8-sig", errors="replace") + "\n\n"
    for separator in ",;\t|":
        rows = _text_rows(text, separator)
        # Under the wrong separator, sound text may not parse.
        with suppress(Invalid):
            if found := _skip_to_header(rows, is_header):
                return Sheet(found[1], rows, is_text=True, separator=separator, header_line=found[0])
    return None


def _skip_to_header(rows: Rows, is_header: IsHeader) -> tuple[int, list[str]] | None:
    return next(((line, row) for line, row in islice(rows, HEADER_SEARCH_ROWS) if is_header(row)), None)


def _text_rows(text: str, separator: str) -> Rows:
    source = io.StringIO(text, newline="")
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    reader = csv.reader(source, **dialect)
    done = start = lines = 0
    try:
        for row in reader:
            # A stray quote harms nothing within its line. Past it, the quote swallows the rows below.
            if reader.line_num > lines + 1:
                next(csv.reader([text[start : source.tell()]], strict=True, **dialect))
            done, start, lines = done + 1, source.tell(), reader.line_num
            yield done, row[:MAX_COLUMNS]
    except csv.Error:
        message = _("Line %(line)s: a quote is not closed where its cell ends, or the cell is too long.")
        raise Invalid("file", message % {"line": done + 1}) from None


def _in_workbook(stream: io.BytesIO, is_header: IsHeader) -> Sheet | None:
    with _readable():
        if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > MAX_EXPANDED_BYTES:
            raise ValueError("over 50 MB once expanded")
        worksheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
    visible = {sheet.title: _sheet_rows(sheet) for sheet in worksheets if sheet.sheet_state == "visible"}
    found = {
        name: Sheet(top[1], rows, is_text=False, header_line=top[0])
        for name, rows in visible.items()
        if (top := _skip_to_header(rows, is_header))
    }
    # In the CNJ's tables of classes and of subjects, the same codes mean other things.
    if len(found) > 1:
        message = _("These sheets each hold a table: %(names)s. Keep only the one of movements.")
        raise Invalid("file", message % {"names": ", ".join(islice(found, MAX_SHEETS))})
    return next(iter(found.values()), None)


def _sheet_rows(sheet: Any) -> Rows:
    with _readable():
        # The size that the sheet records for itself may be too small.
        sheet.reset_dimensions()
        for line, row in enumerate(sheet.iter_rows(values_only=True, max_row=_LAST_ROW_OF_A_SHEET), start=1):
            yield line, ["" if cell is None else str(cell) for cell in row[:MAX_COLUMNS]]


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    # A damaged workbook fails in any of the zip, XML and openpyxl layers, with their own exceptions.
    except Exception as error:
        raise Invalid("file", _("The file cannot be read: %(cause)s") % {"cause": error}) from None
