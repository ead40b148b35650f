"""Reading uploads in a worker, where a heavy file cannot hold up the server."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from pumgnn.tables.reader import Choices, Reading, open_tables, read_graph
from pumgnn.tables.source import Source

_ROWS = 6


@dataclass(frozen=True, eq=False)
class Preview:
    nodes: pd.DataFrame
    edges: pd.DataFrame | None
    urgent = True


def preview_and_read(
    nodes: Source | None, edges: Source | None, choices: Choices
) -> Iterator[Preview | Reading]:
    """The preview comes first, so the columns can be corrected even when the reading fails."""
    tables = open_tables(nodes, edges)
    yield Preview(
        tables.nodes.cells.head(_ROWS), tables.edges.cells.head(_ROWS) if tables.edges else None
    )
    yield read_graph(tables, choices)
