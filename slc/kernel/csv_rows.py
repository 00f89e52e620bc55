"""What a CSV reader cannot tell by itself."""

from collections.abc import Callable, Sequence
from itertools import islice

# Hidden rows show from the first line on, so a long note need not be read through.
_LINES_TRIED = 10


def hides_rows(
    cells: Sequence[str], separator: str, is_row: Callable[[list[str]], bool], *, least_cells: int
) -> bool:
    """Tell whether two stray quotes, such as ditto marks, joined several rows into this one.

    To the reader they make a sound cell of several lines. Only the table's own `is_row` can tell that
    from a note: with those quotes taken as text, more than one of the lines is a row.
    """
    unquoted = (cell if "\n" in cell or "\r" in cell else cell.replace(separator, " ") for cell in cells)
    wide = (
        line for line in separator.join(unquoted).splitlines() if line.count(separator) + 1 >= least_cells
    )
    lines = list(islice(wide, _LINES_TRIED))
    return len(lines) > 1 and sum(is_row(line.split(separator)) for line in lines) > 1
