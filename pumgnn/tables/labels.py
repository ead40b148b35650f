"""Which column holds the label, and which of its values means positive."""

import numpy as np
import pandas as pd

from pumgnn.errors import PumgnnError
from pumgnn.tables import names
from pumgnn.tables.ids import loose
from pumgnn.tables.table import Table


def _values(column: pd.Series) -> pd.Series:
    text = column.str.replace("−", "-").str.replace(
        r"^\+?(-?\d+)[.,]0+$|^\+(\d)", r"\1\2", regex=True
    )
    return loose(text)


def _distinct(column: pd.Series) -> set[str]:
    return set(_values(column.drop_duplicates()))


def find_label_column(nodes: Table, id_column: str | None, positive: str | None) -> str:
    others = [column for column in nodes.columns if column != id_column]
    few = {c: _distinct(nodes.cells[c]) for c in others if nodes.cells[c].nunique() <= 100}
    if positive is not None:
        holding = [c for c, values in few.items() if _values(pd.Series([positive]))[0] in values]
        few = {column: few[column] for column in holding} or few

    def is_mark(values: set[str]) -> bool:
        return len(values - names.NO - names.YES) <= (0 if values & names.YES else 1)

    named = [c for usual in names.LABEL for c in few if names.plain(c) == usual]
    marks = [column for column, values in few.items() if is_mark(values) and len(values) > 1]
    # A column called "y" can be a coordinate, and "label" a caption: content has the last word.
    named = [c for c in named if c in marks or len(few[c]) < len(nodes.cells) / 2]
    if named:
        return named[0]
    candidates = list(few) if positive is not None and len(few) == 1 else marks
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        problem = f"could be any of {names.listed(candidates)}"
    else:
        problem = f"was not recognised among {names.listed(nodes.columns)}"
    raise PumgnnError(
        f"{nodes.file}: the label {problem}. "
        "Name the column that marks the known positives (--label-column)."
    )


def read_label(nodes: Table, column: str, positive: str | None) -> np.ndarray:
    cells, where = nodes.cells[column], f"{nodes.file}: the label column {names.quoted(column)}"
    values = _values(cells)
    candidates = set(values.unique()) - names.NO
    as_written = cells.value_counts().index.tolist()
    if positive is not None:
        candidates = {_values(pd.Series([positive.strip()], dtype="str"))[0]}
    elif len(candidates) > 1 and not candidates <= names.YES:
        rarest = as_written[-1]
        raise PumgnnError(
            f"{where} holds {names.listed(as_written)} ({names.quoted(rarest)} is in row "
            f"{(cells == rarest).idxmax()}). Say which value is positive (--positive)."
        )
    marked = values.isin(candidates).to_numpy()
    if not marked.any():
        wanted = "positive" if positive is None else f"value {names.quoted(positive)}"
        raise PumgnnError(
            f"{where} has no {wanted}: it holds {names.listed(as_written)}. "
            "Mark the known positives with 1, or name another column or value."
        )
    return marked
