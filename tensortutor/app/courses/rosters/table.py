"""An uploaded file as rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, islice
from typing import Any, NamedTuple

import openpyxl

from tensortutor.app.core.gaps import with_gaps
from tensortutor.app.courses.rosters.errors import BadRoster, NeedsEncoding
from tensortutor.app.courses.rosters.headings import count_known
from tensortutor.grader.protocol.decoding import UnknownEncoding, decode

FILE_BYTES = 10 * 2**20
MOST_ROWS = 50_000
MOST_COLUMNS = 2_000
LARGEST_UNPACKED_WORKBOOK = 32 * 2**20
ROWS_SEARCHED_FOR_HEADINGS = 50

_SEPARATORS = ",;\t|:"
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
# A table that was pasted from a chat comes in a fence, with a rule under its headings.
_MARKDOWN = re.compile(r"```\w*|[-:]*---[-:]*")
_END = "end of the file"
_NOT_A_TABLE = "This file is neither text nor an .xlsx workbook. Save it as CSV UTF-8 or .xlsx."


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(data: bytes, encoding: str | None = None) -> list[Row]:
    """The rows that hold anything. Raises BadRoster."""
    rows = _workbook_rows(data) if data.startswith(b"PK\3\4") else _text_rows(data, encoding)
    if not rows:
        raise BadRoster("The file is empty. Check that it is the right one.")
    return rows


def _text_rows(data: bytes, encoding: str | None) -> list[Row]:
    try:
        text = decode(data, encoding)
    except UnknownEncoding as error:
        raise NeedsEncoding(
            f"{error} Save it as CSV UTF-8 or .xlsx, or say which encoding it has."
        ) from None
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:100_000], candidate))
        # A quotation mark that never closes would swallow the rest in silence, but for this row.
        *rows, last = _filled(_split(f"{text}\n{_END}", separator))
    except csv.Error as error:
        raise BadRoster(f"This file cannot be read as a table: {error}.") from error
    if last.cells != [_END]:
        raise BadRoster(f"Row {last.number} opens a quotation mark that never closes.")
    return rows


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many headings this separator brings out, then how many rows it cuts alike."""
    rows = list(islice(filter(any, _split(text, separator)), ROWS_SEARCHED_FOR_HEADINGS))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(map(count_known, rows), default=0), max(widths.values(), default=0)


def _workbook_rows(data: bytes) -> list[Row]:
    """The first sheet with known headings, or else the first that holds anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_WORKBOOK:
                raise BadRoster("This workbook is too large. Save the roster's sheet as CSV UTF-8.")
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [
            _filled(_sheet_cells(sheet))
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
        ]
    except BadRoster:
        raise
    except Exception as error:  # A damaged workbook raises whatever its zip or XML reader does.
        raise BadRoster(_NOT_A_TABLE) from error
    return max(sheets, key=lambda rows: (_has_headings(rows), bool(rows)), default=[])


def _has_headings(rows: list[Row]) -> bool:
    return any(count_known(row.cells) for row in rows[:ROWS_SEARCHED_FOR_HEADINGS])


def _sheet_cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    for cells in sheet.iter_rows():
        yield ["" if cell.value is None else _shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    """As Excel shows it: the id 0012345 is often the number 12345 formatted as 0000000."""
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(digits)
    return str(value)


def _filled(table: Iterable[list[str]]) -> list[Row]:
    rows, size = [], 0
    for number, cells in enumerate(with_gaps(table), start=1):
        if (size := size + len(cells)) > MOST_ROWS * MOST_COLUMNS:
            raise BadRoster("This sheet has too many cells. Copy the roster alone to a new one.")
        if len(cells) > MOST_COLUMNS:
            # A cell that is only formatted stretches its row, perhaps to the sheet's last column.
            del cells[max(compress(count(1), map(str.strip, cells)), default=0) :]
        cleaned = [_clean(cell) for cell in cells] if any(cells) else []
        if any(cleaned) and not _MARKDOWN.fullmatch("".join(cleaned)):
            rows.append(Row(number, cleaned))
        if len(rows) > MOST_ROWS or number > 2**20:
            raise BadRoster(f"A roster has at most {MOST_ROWS:,} rows.")
        if len(cells) > MOST_COLUMNS and "@" not in cells[0]:
            raise BadRoster(f"Row {number} has more than {MOST_COLUMNS:,} columns.")
    return rows


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).replace("\xa0", " ")
    return cell.strip()
