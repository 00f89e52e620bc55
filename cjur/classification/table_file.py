"""Reads a newer national table from a CSV file or a workbook, and merges it into the one in use."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from anyascii import anyascii
from django.utils.translation import gettext as _

from cjur.classification.codes import HEADINGS, CodeTable
from cjur.classification.outcomes import Outcome
from cjur.classification.table_sheet import HEADER_SEARCH_ROWS as HEADER_SEARCH_ROWS
from cjur.classification.table_sheet import MAX_COLUMNS as MAX_COLUMNS
from cjur.classification.table_sheet import MAX_EXPANDED_BYTES as MAX_EXPANDED_BYTES
from cjur.classification.table_sheet import MAX_SHEETS as MAX_SHEETS
from cjur.classification.table_sheet import Sheet, find_sheet
from slc.kernel.csv_rows import hides_rows
from slc.kernel.errors import Invalid, TooLarge

Value = TypeVar("Value")

MAX_BYTES = 10 * 2**20
MAX_ROWS = 20_000
# Only numbers and outcome codes are read, so a header may have lost its accent to an old encoding.
_COLUMNS = {
    "code": re.compile(r"code|c.?digo(nacional)?|coditem"),
    "parent": re.compile(r"parent(code)?|(c.?digo)?pai|coditempai"),
    "outcome": re.compile(r"outcome|resultado"),
}
# A spreadsheet may group the thousands of a code, or give it decimals.
_CODE = re.compile(r"'?([0-9]{1,9}|[0-9]{1,3}(?:[., \xa0\u202f][0-9]{3}){1,2})(?:[.,]00?)?")


@dataclass(frozen=True)
class Entry:
    code: int
    parent: int | None
    outcome: Outcome | None


def read_entries(content: bytes) -> list[Entry]:
    """Read the rows of a table that has a code column, and a parent or an outcome column."""
    if len(content) > MAX_BYTES:
        raise TooLarge(_("A national table is limited to 10 MB."))
    sheet = find_sheet(content, lambda row: bool(_columns(row)))
    if sheet is None:
        raise Invalid(
            "file",
            _("No header has code with parent_code or outcome. Save the table as CSV UTF-8 or XLSX."),
        )
    return _entries(sheet)


def merge(table: CodeTable, entries: list[Entry]) -> CodeTable:
    """Return the table with the entries in it. Codes that the file lacks stay, as old events use them.

    A new code with no outcome takes its parent's. Under a heading it is left out, so the text decides.
    """
    meanings = table.meanings() | {entry.code: entry.outcome for entry in entries if entry.outcome}
    children: dict[int | None, list[int]] = {}
    for entry in entries:
        children.setdefault(entry.parent, []).append(entry.code)
    known = list(meanings)
    for parent in known:
        for code in children.get(parent, []):
            if code not in meanings and parent not in HEADINGS:
                meanings[code] = meanings[parent]
                known.append(code)

    def codes_of(meaning: Outcome | None) -> frozenset[int]:
        return frozenset(code for code in meanings if meanings[code] == meaning)

    return CodeTable({kind: codes_of(kind) for kind in Outcome}, codes_of(None))


def left_out(table: CodeTable, entries: list[Entry]) -> list[int]:
    """Return the entries' codes to which the table gives no meaning."""
    return sorted({entry.code for entry in entries} - table.meanings().keys())


def _columns(row: list[str]) -> dict[str, list[int]]:
    """Return where a header has each of its columns, or nothing for any other row."""
    names = [re.sub(r"[^a-z\0]", "", anyascii(cell).lower()) for cell in row]
    found = {
        column: [index for index, name in enumerate(names) if pattern.fullmatch(name)]
        for column, pattern in _COLUMNS.items()
    }
    # "Tipo" names many things, so it is the outcome only where no other column is.
    found["outcome"] = found["outcome"] or [index for index, name in enumerate(names) if name == "tipo"]
    return found if found["code"] and (found["parent"] or found["outcome"]) else {}


def _entries(sheet: Sheet) -> list[Entry]:
    filled = ((line, row) for line, row in sheet.rows if "".join(row).strip() and row != sheet.header)
    rows = list(islice(filled, MAX_ROWS))
    if len(rows) == MAX_ROWS:
        raise TooLarge(_("A national table is limited to 20,000 rows."))
    columns = _columns(sheet.header)
    if sheet.is_text:
        _refuse_hidden_rows(sheet, rows, columns)
    if not rows:
        raise Invalid("file", _("The table has no rows."))
    # A separator in a name moves the later cells along, which matters only if one of them is read.
    read = {index for indexes in columns.values() for index in indexes}
    may_shift = sheet.is_text and max(read) >= len(read)
    entries: dict[int, Entry] = {}
    for line, row in rows:
        if may_shift and "".join(row[len(sheet.header) :]).strip():
            message = _(
                "Line %(line)s: there are more cells than in the header. Put the split one in quotes."
            )
            raise Invalid("file", message % {"line": line})
        entry = _entry(row, line, sheet.header, columns)
        if entries.setdefault(entry.code, entry) != entry:
            message = _("Line %(line)s: code %(code)s came before, with another meaning.")
            raise Invalid("file", message % {"line": line, "code": entry.code})
    return list(entries.values())


def _refuse_hidden_rows(
    sheet: Sheet, rows: list[tuple[int, list[str]]], columns: dict[str, list[int]]
) -> None:
    def is_row(cells: list[str]) -> bool:
        def has(column: str, is_sound: Callable[[str], object]) -> bool:
            return any(is_sound(cells[index].strip()) for index in columns[column] if index < len(cells))

        return has("code", _CODE.fullmatch) and (
            has("parent", _CODE.fullmatch) or has("outcome", lambda cell: _spelt(cell) in Outcome.values)
        )

    def is_header_or_row(cells: list[str]) -> bool:
        return is_row(cells) or bool(_columns(cells[:MAX_COLUMNS]))

    for line, row in [(sheet.header_line, sheet.header), *rows]:
        is_sound = is_header_or_row if row is sheet.header else is_row
        if hides_rows(row, sheet.separator, is_sound, least_cells=2):
            message = _("Line %(line)s: a quote hides the rows below it. Remove the quote.")
            raise Invalid("file", message % {"line": line})


def _entry(row: list[str], line: int, header: list[str], columns: dict[str, list[int]]) -> Entry:
    def value(column: str, read: Callable[[str, int], Value]) -> Value | None:
        cells = {index: row[index].strip() for index in columns[column] if index < len(row)}
        headings = {read(cell, line): header[index].strip()[:40] for index, cell in cells.items() if cell}
        if len(headings) > 1:
            first, second = islice(headings.values(), 2)
            message = _("Line %(line)s: “%(first)s” and “%(second)s” disagree. Keep one of these columns.")
            raise Invalid("file", message % {"line": line, "first": first, "second": second})
        return next(iter(headings), None)

    code = value("code", _code)
    if code is None:
        raise Invalid("file", _("Line %(line)s: there is no code.") % {"line": line})
    return Entry(code, value("parent", _code), value("outcome", _outcome))


def _code(cell: str, line: int) -> int:
    number = _CODE.fullmatch(cell)
    if not number:
        raise Invalid(
            "file", _("Line %(line)s: “%(cell)s” is not a code.") % {"line": line, "cell": cell[:40]}
        )
    return int(re.sub(r"\D", "", number[1]))


def _spelt(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", anyascii(cell).upper())


def _outcome(cell: str, line: int) -> Outcome:
    try:
        return Outcome(_spelt(cell))
    except ValueError:
        message = _("Line %(line)s: “%(cell)s” is not one of %(outcomes)s.")
        slots = {"line": line, "cell": cell[:40], "outcomes": ", ".join(Outcome.values)}
        raise Invalid("file", message % slots) from None
