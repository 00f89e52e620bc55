"""The rows of a CSV file."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import IO

import chardet
from django.utils.translation import gettext as _

from operations.collectives.spreadsheets import cells, columns
from slc.kernel.csv_rows import hides_rows
from slc.kernel.errors import Invalid

ENCODINGS = ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")
SEPARATORS = ";,\t|"
MAX_ROW_CHARACTERS = 65_536


class TextTable:
    """Each iteration yields (row number, cells) from the top."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        content = file.read()
        # All of it, since the only accent may be in the last row.
        found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))
        self._encoding = found["encoding"]
        if self._encoding is None:
            raise not_a_spreadsheet()
        # No fewer than its rows, whatever the encoding and the line ends.
        breaks = content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n")
        self.most_rows = breaks + (not content.endswith((b"\n", b"\r")))
        del content
        top = [line[:MAX_ROW_CHARACTERS] for line in islice(self._lines(), columns.HEADER_ROWS)]
        self.separator = _separator(top)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        number = size = lines = 0

        def bounded() -> Iterator[str]:
            nonlocal size
            for line in self._lines():
                size += len(line)
                if size > MAX_ROW_CHARACTERS:
                    message = _(
                        "Row %(row)s is over the limit of %(limit)s characters. Is a quote left open?"
                    )
                    raise Invalid("file", message % {"row": number + 1, "limit": MAX_ROW_CHARACTERS})
                yield line

        reader = csv.reader(bounded(), delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                number, size = number + 1, 0
                if reader.line_num > lines + 1 and self._hides_rows(row, number):
                    message = _("Row %(row)s has a quote that hides the rows below it. Remove the quote.")
                    raise Invalid("file", message % {"row": number})
                lines = reader.line_num
                yield number, row
        except csv.Error:
            message = _("Row %(row)s has a quote that is not closed where its cell ends.")
            raise Invalid("file", message % {"row": number + 1}) from None

    def _hides_rows(self, row: list[str], number: int) -> bool:
        def is_row(line: list[str]) -> bool:
            at_the_top = number <= columns.HEADER_ROWS
            return cells.suggest_a_payment(line) or (at_the_top and columns.is_header(line))

        return hides_rows(row, self.separator, is_row, least_cells=len(columns.REQUIRED))

    def _lines(self) -> Iterator[str]:
        self._file.seek(0)
        text = io.TextIOWrapper(self._file, encoding=self._encoding)
        try:
            while line := text.readline(MAX_ROW_CHARACTERS + 1):
                yield line
        except UnicodeError:
            raise not_a_spreadsheet() from None
        finally:
            # The file is the caller's, and a wrapper that is dropped would close it.
            if not self._file.closed:
                text.detach()


def not_a_spreadsheet() -> Invalid:
    return Invalid("file", _("This is neither an XLSX workbook nor a CSV file in UTF-8 or Windows-1252."))


def _separator(lines: list[str]) -> str:
    """Return the separator under which the first line that can be a header is one."""
    for line in lines:
        for separator in SEPARATORS:
            if columns.is_header(line.split(separator)):
                return separator
    raise columns.no_header()
