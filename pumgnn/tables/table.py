"""Rows of text become a table: titles, comments and footers go, and the header is found."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import pandas as pd

from pumgnn.errors import PumgnnError
from pumgnn.tables import limits, names

Row = tuple[int, list[str]]  # the row's number in its file, and its cells

_LOOKAHEAD = 60
_CHUNK_CELLS = 500_000
_NUMBER = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    cells: pd.DataFrame  # text, stripped, and indexed by the row's number in the file
    header: Row | None = None
    delimiter: str = ","

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def header_as_data(self) -> "Table":
        """For when the other table shows that the first row was no header after all."""
        assert self.header is not None
        first = pd.DataFrame([self.header[1]], [self.header[0]], self.columns, dtype="str")
        cells = pd.concat([first, self.cells]).set_axis(
            _column_names([""] * first.shape[1]), axis=1
        )
        return replace(self, cells=cells, header=None)

    def column(self, wanted: str) -> str:
        """The column that a user named, whatever its case, or numbered from 1."""
        alike = [name for name in self.columns if names.plain(name) == names.plain(wanted)]
        if wanted in self.columns or alike:
            return wanted if wanted in self.columns else alike[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        raise PumgnnError(
            f"{self.file} has no column {names.quoted(wanted)}. "
            f"It has {names.listed(self.columns, 10)}."
        )


def is_comment(text: str) -> bool:
    """An id may begin with #, as a hashtag does, so a comment needs a space or a second mark."""
    return re.match(r"(#|%|//)(\s|[#%]|$)", text) is not None


def build_table(file: str, rows: Iterable[Row], notes: list[str], delimiter: str = ",") -> Table:
    filled = (row for row in rows if "".join(row[1]).strip())
    head = [(number, [c.strip() for c in cells]) for number, cells in islice(filled, _LOOKAHEAD)]
    if not head:
        raise PumgnnError(f"{file} is empty.")
    start, has_header = _find_start([cells for _, cells in head])
    if start:
        notes.append(f"{file}: skipped the title or comment above row {head[start][0]}.")
    if has_header:
        width = max(len(head[start][1]), _usual_width([cells for _, cells in head[start:]]))
        header = _header_cells(head[start][1], [cells for _, cells in head[start + 1 :]], width)
    else:
        width = _usual_width([cells for _, cells in head[start:]])
        header = [""] * width
    limits.check(file, width, limits.COLUMNS, "columns")

    body = _even_rows(file, chain(head[start + has_header :], filled), width, notes)
    cells = _frame(file, body, width)
    if has_header:
        repeats = cells[cells[0] == header[0]]
        cells = cells.drop(repeats.index[(repeats == header).all(axis=1)])
    used = [column for column in range(width) if header[column] or (cells[column] != "").any()]
    header = [header[column] for column in used]
    cells = _without_footer(file, cells[used].set_axis(_column_names(header), axis=1), notes)
    return Table(file, cells, (head[start][0], header) if has_header else None, delimiter)


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(width for width, count in counts.items() if 4 * count >= max(counts.values()))


def _header_cells(header: list[str], below: list[list[str]], width: int) -> list[str]:
    header = [re.sub(r"^[#%]\s*", "", header[0]), *header[1:]]
    padding = [""] * (width - len(header))
    # R leaves the column of row names out of the header.
    has_row_names = len(padding) == 1 and all(len(row) == width and row[-1] for row in below)
    return padding + header if has_row_names else header + padding


def _find_start(rows: list[list[str]]) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    width = _usual_width(rows)
    for start, row in enumerate(rows[:-1]):
        below = rows[start + 1 :]
        if is_comment(row[0]) or _is_title(row, below, width):
            continue
        if _is_sure_header(row, below) or not _is_like_data(row, below):
            return start, True
        # NumPy writes the header as a comment.
        commented = start > 0 and len(rows[start - 1]) == width > 1
        return (start - 1, True) if commented and is_comment(rows[start - 1][0]) else (start, False)
    return len(rows) - 1, _is_sure_header(rows[-1], [])


def _is_title(row: list[str], below: list[list[str]], width: int) -> bool:
    """A thin row above a fuller header, or a lone phrase above rows of several cells."""
    filled, *under = (sum(map(bool, each)) for each in (row, *below))
    usual = sorted(under)[len(under) // 2]
    is_thin = filled < max(2, usual / 2 + 0.5) or len(row) < width - 1
    fuller = (i for i in range(min(7, len(below) - 1)) if under[i] > filled)
    if is_thin and any(_is_sure_header(below[i], below[i + 1 :]) for i in fuller):
        return True
    return filled == 1 < min(under[:10]) and (len(row) < width or " " in "".join(row))


def _is_sure_header(row: list[str], below: list[list[str]]) -> bool:
    if len(row) > 3 and row == [str(number) for number in range(len(row))]:
        return True
    for position, cell in enumerate(row):
        under = [other[position] for other in below if position < len(other)]
        if under.count(cell) > 1 or cell.lower() in names.MISSING or _NUMBER.fullmatch(cell):
            continue
        numbers = sum(bool(_NUMBER.fullmatch(value)) for value in under)
        if position and numbers > 0.9 * len(under):
            return True
        if names.plain(cell) in names.KNOWN and not any(map(_NUMBER.fullmatch, row[1:2])):
            return True
    return False


def _is_like_data(row: list[str], below: list[list[str]]) -> bool:
    def shape(cell: str) -> str:
        return re.sub(r"\d+", "9", cell)

    if row and names.plain(row[0]) in names.KNOWN:
        return False
    shapes = {shape(cell) for other in below if other != row for cell in other}
    return any(cell and shape(cell) in shapes for cell in row)


def _even_rows(file: str, rows: Iterable[Row], width: int, notes: list[str]) -> Iterator[Row]:
    short = []
    for number, cells in rows:
        if cells[0][:1] in "#%/" and is_comment(cells[0]):
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise PumgnnError(
                    f"{file}, row {number}: {len(cells)} cells, "
                    f"where the table has {width} columns. "
                    "Put quotes around any cell that holds the separator."
                )
            if len(cells) < width:
                short.append(number)
            cells = (cells + [""] * width)[:width]
        yield number, cells
    if short:
        notes.append(
            f"{file}: {len(short):,} rows end early, the first at row {short[0]}. "
            "Their last cells count as blank."
        )


def _frame(file: str, rows: Iterator[Row], width: int) -> pd.DataFrame:
    """Built in chunks: Arrow holds text in a tenth of the memory that Python's strings take."""
    chunks, count = [], 0
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // max(width, 10)))):
        count += len(chunk)
        limits.check(file, count * width, limits.CELLS, "cells")
        numbers, cells = zip(*chunk, strict=True)
        chunks.append(pd.DataFrame(list(cells), list(numbers), dtype="str"))
    if not chunks:
        raise PumgnnError(f"{file} has a header but no rows.")
    frame = pd.concat(chunks)
    return pd.DataFrame({column: frame[column].str.strip() for column in frame})


def _without_footer(file: str, cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    while len(cells) > 2 and cells.shape[1] > 1:
        first, *others = cells.iloc[-1]
        above = cells.iloc[: max(1, len(cells) - 5), 0]
        is_remark = not any(others) and " " in first and not above.str.contains(" ").any()
        is_total = first.lower().rstrip(":") in names.TOTALS and not (above == first).any()
        if not (is_remark or is_total):
            break
        notes.append(f"{file}: skipped the footer in row {cells.index[-1]}, {names.quoted(first)}.")
        cells = cells.iloc[:-1]
    return cells


def _column_names(header: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        name = name or f"column {position}"
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return list(taken)
