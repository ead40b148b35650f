"""Numbers and dates as people write them."""

from contextlib import suppress

import numpy as np
import pandas as pd

from pumgnn.errors import PumgnnError
from pumgnn.tables import names
from pumgnn.tables.table import Table

_STYLES = {  # by decimal mark
    ".": r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?",
    ",": r"[-+]?(?:(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d+)?",
}
_DECORATION = "[ \u00a0\u202f\u2009'’%$€£¥₩₹]|^(?:USD|EUR|GBP|CHF|R\\$)|(?:USD|EUR|GBP|CHF)$"
_MOSTLY = 0.8
_SAMPLE = 2000
_DATES = {  # a shape, and the layouts that it could have
    r"\d{4}-\d\d-\d\d.*": ("ISO8601",),
    r"\d{4}[./]\d\d?[./]\d\d?": ("%Y %m %d",),
    r"\d\d?[-./]\d\d?[-./]\d{4}": ("%d %m %Y", "%m %d %Y"),
    r"\d\d?[- ][A-Za-z]{3,9}[- ]\d{4}": ("%d %b %Y", "%d %B %Y"),
    r"[A-Za-z]{3,9} \d\d?, \d{4}": ("%b %d %Y", "%B %d %Y"),
}


def is_blank(column: pd.Series) -> np.ndarray:
    return column.str.lower().isin(names.MISSING).to_numpy()


def _bare(column: pd.Series) -> pd.Series:
    if not column.str.isascii().all():
        column = column.str.normalize("NFKC")  # full-width digits
    text = column.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    return text.str.replace(r'^="(.*)"$', r"\1", regex=True).str.replace(
        r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True
    )


def decimal_mark(table: Table, columns: list[str]) -> str | None:
    """The file's decimal mark, if some cell can be read only one way."""
    sample = table.cells[columns[:200]].iloc[:_SAMPLE].to_numpy().ravel()
    text = _bare(pd.Series(pd.unique(sample), dtype="str"))
    dot, comma = (text.str.fullmatch(pattern) for pattern in _STYLES.values())
    only_dot, only_comma = (dot & ~comma).sum(), (comma & ~dot).sum()
    return "," if only_comma > only_dot else "." if only_dot else None


def as_numbers(table: Table, name: str, mark: str | None) -> np.ndarray | None:
    """The column as floats, NaN where blank, or None if it is not a column of numbers."""
    column = table.cells[name]
    if mark == "." or (mark is None and table.delimiter != ";"):
        with suppress(ValueError):  # the usual case, and many times faster
            return _finite(column.astype("float64[pyarrow]"))
    filled = ~is_blank(column) & ~column.str.fullmatch(r"(?i)[-+]?inf(inity)?").to_numpy()
    text = _bare(column[filled])
    fits = {style: text.str.fullmatch(pattern) for style, pattern in _STYLES.items()}
    style = max((mark or ".", *_STYLES), key=lambda style: fits[style].sum())
    either = fits["."] | fits[","]
    if not len(text) or either.mean() < _MOSTLY:
        return _as_dates(column, filled)

    def refuse(wrong: pd.Series, problem: str) -> PumgnnError:
        row = wrong.index[wrong].min()
        return PumgnnError(
            f"{table.file}, row {row}, column {names.quoted(name)}: "
            f"{names.quoted(column[row])} {problem}"
        )

    if not either.all():
        raise refuse(
            ~either,
            "is not a number, though most of the column is. "
            "Correct it, leave it blank, or leave the column out (--ignore-column).",
        )
    if not fits[style].all():
        raise refuse(
            ~fits[style], f"does not use {style!r} for decimals as the others do. Use one mark."
        )
    marked = text.str.contains("[.,]")
    # Where every value has the mark, the two readings differ by a factor that scaling removes.
    is_open = mark is None and table.delimiter == ";" and (fits["."] & fits[","]).all()
    if is_open and 0 < marked.mean() < 1:
        raise refuse(marked, "could hold decimals or thousands. Remove the thousands separators.")
    text = text.str.replace("," if style == "." else ".", "").str.replace(",", ".")
    numbers = np.full(len(column), np.nan)
    numbers[filled] = _finite(text.astype(float))
    return numbers


def _finite(numbers: pd.Series) -> np.ndarray:
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _as_dates(column: pd.Series, filled: np.ndarray) -> np.ndarray | None:
    """Seconds since 1970. Dates that could be day-first or month-first stay categories."""
    text = column[filled]
    layouts = next((f for shape, f in _DATES.items() if text.str.fullmatch(shape).all()), ())
    if layouts != ("ISO8601",):
        text = text.str.replace(r"[-./, ]+", " ", regex=True)
    readings = [pd.to_datetime(text, format=f, errors="coerce", utc=True) for f in layouts]
    readings = [dates for dates in readings if dates.notna().all()]
    if not len(text) or not readings or not readings[0].equals(readings[-1]):
        return None
    numbers = np.full(len(column), np.nan)
    numbers[filled] = (readings[0] - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return numbers
