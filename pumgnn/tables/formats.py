"""One reader for each file format. All give tables of text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd

from pumgnn.errors import PumgnnError
from pumgnn.tables import limits
from pumgnn.tables.source import Source
from pumgnn.tables.table import Row, Table, build_table, is_comment

csv.field_size_limit(10 << 20)

_NOT_A_ROW = re.compile(r'("?sep=."?|```\w*)\s*')  # Excel's hint, or a Markdown fence


def read_tables(source: Source, role: str, notes: list[str]) -> dict[str, Table]:
    """The table for ``role`` ("nodes" or "edges"), and the other one too if the file holds both."""
    source = source.unpacked()
    if source.is_workbook:
        return _workbook(source, role, notes)
    if source.is_graphml:
        return _graphml(source)
    lines = max(source.content.count(b"\n"), source.content.count(b"\r"))
    most = limits.EDGES if role == "edges" else limits.NODES
    if lines > 2 * most:  # before parsing; the exact count is checked after
        limits.check(source.name, lines, most, role)
    return {role: _text(source, notes)}


def _text(source: Source, notes: list[str]) -> Table:
    encoding = source.encoding(notes)

    def lines() -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(source.content.rstrip(b"\x1a")), encoding, newline="")
        for line in stream:
            line = line.lstrip("\ufeff")
            yield "\n" if _NOT_A_ROW.fullmatch(line) else line

    try:
        sample = list(islice((line for line in lines() if line.strip()), 100))
        delimiter = _delimiter([line for line in sample if not is_comment(line)])
        return build_table(source.name, _split(source.name, lines(), delimiter), notes, delimiter)
    except UnicodeError as error:
        raise PumgnnError(
            f"{source.name} is not valid {encoding}. Save it as CSV UTF-8."
        ) from error


def _delimiter(sample: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""

    def agreement(delimiter: str) -> float:
        try:
            rows = list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or 2 * widths.total() < len(rows):
            return 0
        return (max(widths.values()) + widths.total()) / (2 * len(rows))

    # The order settles ties: decimal commas cut every row of a semicolon file evenly too.
    best = max("\t;|,", key=agreement)
    if agreement(best):
        return best
    return " " if sum(len(line.split()) > 1 for line in sample) > 0.9 * len(sample) else ","


def _split(file: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter == " ":
        lines = (re.sub(r"^([#%])\s+", r"\1\1", line.strip()).replace("\t", " ") for line in lines)
    # A quote in a comment must not open a cell.
    lines = (
        line.replace('"', "") if line[:1] in "#%" and is_comment(line) else line for line in lines
    )
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > number + 1 and _swallows_rows(cells, delimiter):
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise PumgnnError(f"{file}, row {number}: a quote opens and never closes.") from error


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines is really the table's next rows, after a stray quote."""
    for cell in cells:
        counts = {line.count(delimiter) for line in cell.splitlines()[1:-1]}
        if len(counts) == 1 and counts.pop() >= max(1, len(cells) - 1) and cell.count("\n") > 2:
            return True
    return False


def _workbook(source: Source, role: str, notes: list[str]) -> dict[str, Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        limits.check(source.name, size / 1e6, limits.XML_MB, "MB unpacked")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which do not matter here
            book = openpyxl.load_workbook(
                io.BytesIO(source.content), read_only=True, data_only=True
            )
            sheets = {sheet.title.strip().lower(): sheet for sheet in book.worksheets}
            chosen = {name: sheets[name] for name in ("nodes", "edges") if name in sheets}
            if role not in chosen:
                chosen = {role: max(sheets.values(), key=_first_rows_filled)}
                if len(sheets) > 1:
                    notes.append(
                        f"{source.name}: read the sheet {chosen[role].title!r}. "
                        f"To choose another, name it {role!r}."
                    )
            return {
                name: build_table(source.name, _sheet_rows(sheet), notes)
                for name, sheet in chosen.items()
            }
    except PumgnnError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise PumgnnError(
            f"{source.name} is not a readable xlsx workbook. Unpack it, "
            f"or save it again as xlsx or CSV."
        ) from error


def _first_rows_filled(sheet: Any) -> int:
    return sum(any(cells) for _, cells in islice(_sheet_rows(sheet), 15)) // 5


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # writers often state them wrongly
    width = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_cell_text(cell.value, cell.number_format) for cell in row]
        width = max(width, len(cells))
        yield number, cells + [""] * (width - len(cells))


def _cell_text(value: Any, number_format: str | None = None) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        value = int(value)
    if type(value) is int and number_format and set(number_format) == {"0"}:
        return str(value).zfill(len(number_format))
    return "" if value is None else str(value)


def _graphml(source: Source) -> dict[str, Table]:
    import networkx as nx

    limits.check(source.name, len(source.content) / 1e6, limits.XML_MB, "MB unpacked")
    if b"<!ENTITY" in source.content.replace(b"\0", b""):
        raise PumgnnError(f"{source.name} declares XML entities, which are not read. Remove them.")
    try:
        graph = nx.read_graphml(io.BytesIO(source.content))
    except Exception as error:  # networkx raises whatever its parser and casts do
        raise PumgnnError(f"{source.name} is not valid GraphML: {str(error)[:100]}.") from error
    if not len(graph):
        raise PumgnnError(f"{source.name} has no nodes.")
    defaults = graph.graph.get("node_default", {})
    columns = {name for _, data in graph.nodes(data=True) for name in data} | set(defaults)
    limits.check(source.name, len(columns) * len(graph), limits.CELLS, "cells")
    nodes = [
        {"id": node}
        | {
            ("id (attribute)" if name == "id" else name): _cell_text(value).strip()
            for name, value in (defaults | data).items()
        }
        for node, data in graph.nodes(data=True)
    ]
    frames = {"nodes": pd.DataFrame(nodes, dtype="str").fillna("")}
    if graph.number_of_edges():
        frames["edges"] = pd.DataFrame(
            list(graph.edges()), columns=["source", "target"], dtype="str"
        )
    return {
        role: Table(source.name, frame.set_axis(range(1, len(frame) + 1)))
        for role, frame in frames.items()
    }
