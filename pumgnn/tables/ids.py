"""Which columns hold the ids, and which node each edge's ends name."""

import numpy as np
import pandas as pd

from pumgnn.errors import PumgnnError
from pumgnn.tables import names
from pumgnn.tables.table import Table

_SAMPLE = 2000


def loose(ids: pd.Series) -> pd.Series:
    """Ids without what spreadsheets change: 012, 12.0 and ="12" are all 12, and case is ignored."""
    text = ids.str.replace(r"""^(?:="(.*)"|'(.*))$""", r"\1\2", regex=True)
    text = text.str.replace(r"^0*(\d+?)(?:[.,]0{1,2})?$", r"\1", regex=True)
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC")
    return text.str.lower()


def _named(table: Table, usual_names: tuple[str, ...]) -> list[str]:
    return [
        column for usual in usual_names for column in table.columns if names.plain(column) == usual
    ]


def _sample(column: pd.Series) -> pd.Series:
    return loose(column.iloc[:: max(1, len(column) // _SAMPLE)])


def _share_found(sample: pd.Series, ids: pd.Series) -> float:
    return float(sample.isin(ids[ids.isin(sample)]).mean())


def find_id_column(nodes: Table, edges: Table | None) -> str | None:
    """The column whose values the edges use. Without edges: by name, or a first column of text."""
    named = _named(nodes, names.ID)
    distinct = (c for c in nodes.columns if nodes.cells[c].nunique() > 0.9 * len(nodes.cells))
    if edges is None:
        first = nodes.columns[0]
        counts_or_names = not nodes.cells[first].str.contains(r"^-?\d*[.,]\d+$").any()
        is_id = nodes.cells[first].is_unique and counts_or_names
        return named[0] if named else first if is_id else None

    samples = [_sample(edges.cells[column]) for column in edges.columns[:20]]

    def use(column: str) -> float:
        ids = loose(nodes.cells[column])
        return float(np.mean(sorted(_share_found(sample, ids) for sample in samples)[-2:]))

    if named and use(named[0]) > 0.95:
        return named[0]
    return max(dict.fromkeys([*named, *distinct, nodes.columns[0]]), key=use)


def find_edge_columns(edges: Table, ids: pd.Series) -> tuple[str, str]:
    if len(edges.columns) < 2:
        raise PumgnnError(
            f"{edges.file} has one column. An edge list needs two, one for each end, "
            "separated by a comma, a semicolon, a tab or a space."
        )
    sources, targets = _named(edges, names.SOURCE), _named(edges, names.TARGET)
    if sources and targets:
        return sources[0], targets[0]
    known = loose(ids)

    def likeness(column: str) -> float:
        # Weights of 1, 2 or 3 can all be ids too, but they take few values, and come last.
        sample = _sample(edges.cells[column])
        is_other = names.plain(column) == "weight" or _counts_rows(edges.cells[column])
        return round(_share_found(sample.drop_duplicates(), known) * 2) - 2 * is_other

    columns = edges.columns[:20]
    first, second = sorted(sorted(columns, key=likeness, reverse=True)[:2], key=columns.index)
    return first, second


def _counts_rows(column: pd.Series) -> bool:
    head = column.iloc[:100].tolist()
    return any(head == [str(n) for n in range(start, start + len(head))] for start in (0, 1))


def is_another_id(name: str, column: pd.Series) -> bool:
    """A second id, or a row counter. Such a column would let the model learn the file's order."""
    if _counts_rows(column) and len(column) > 5:
        return True
    words = name.lower().replace("_", " ").split()
    return (words[-1:] == ["id"] or names.plain(name) in names.ID) and column.is_unique


def check_ids(nodes: Table, column: str) -> None:
    ids = nodes.cells[column]
    if (ids == "").any():
        raise PumgnnError(
            f"{nodes.file}, row {(ids == '').idxmax()}: the id in column {names.quoted(column)} "
            "is blank. Fill it in, or delete the row."
        )
    if not ids.is_unique:
        twice = ids[ids.duplicated()].iloc[0]
        first, second = ids.index[ids == twice][:2]
        raise PumgnnError(
            f"{nodes.file}: the id {names.quoted(twice)} is in row {first} and in row {second}. "
            "Keep one row for each node."
        )


def match(ends: pd.Series, ids: pd.Series, file: str, notes: list[str]) -> np.ndarray:
    """Each end's position in ``ids``, or −1. An exact match comes before a loose one."""
    codes, distinct = pd.factorize(ends)
    found = pd.Index(ids).get_indexer(distinct)
    missing = np.flatnonzero(found < 0)
    if len(missing):
        known, wanted = loose(ids).reset_index(drop=True), loose(pd.Series(distinct[missing]))
        shared = known.duplicated(keep=False)
        if (unclear := wanted.isin(known[shared])).any():
            text = distinct[missing[unclear.argmax()]]
            options = ids[(known == wanted[unclear].iloc[0]).to_numpy()].tolist()
            raise PumgnnError(
                f"{file}, row {(ends == text).idxmax()}: {names.quoted(text)} could be any of "
                f"{names.listed(options)}. Write the id as it is in the node table."
            )
        positions = np.append(known.index[~shared], -1)
        found[missing] = positions[pd.Index(known[~shared]).get_indexer(wanted)]
        if len(merged := missing[found[missing] >= 0]):
            example = (
                f"{names.quoted(distinct[merged[0]])} as {names.quoted(ids.iloc[found[merged[0]]])}"
            )
            notes.append(
                f"{file}: matched {len(merged):,} ids written another way, such as {example}."
            )
    return np.asarray(found[codes])
