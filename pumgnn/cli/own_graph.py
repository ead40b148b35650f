"""The flags that name a user's tables."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pumgnn.graphs.graph import Graph


def add_arguments(parser: argparse.ArgumentParser, description: str) -> None:
    group = parser.add_argument_group("your own graph", description)
    group.add_argument(
        "--nodes", type=Path, metavar="FILE", help="A row a node, or a GraphML file."
    )
    group.add_argument("--edges", type=Path, metavar="FILE", help="A row an edge.")
    group.add_argument("--id-column", metavar="NAME")
    group.add_argument("--label-column", metavar="NAME")
    group.add_argument("--positive", metavar="VALUE", help="The label that means positive.")
    group.add_argument("--edge-columns", nargs=2, metavar="NAME", help="The two ends.")
    group.add_argument("--ignore-column", nargs="+", action="extend", default=[], metavar="NAME")


def read(options: argparse.Namespace, complete: bool) -> "Graph":
    """Reads the tables, and says on standard error what it understood."""
    from pumgnn.tables.names import listed
    from pumgnn.tables.reader import Choices, open_tables, read_graph
    from pumgnn.tables.source import Source

    sources = (path and Source.from_path(path) for path in (options.nodes, options.edges))
    choices = Choices(
        options.id_column,
        options.label_column,
        options.positive,
        options.edge_columns and tuple(options.edge_columns),
        tuple(options.ignore_column),
        complete,
    )
    reading = read_graph(open_tables(*sources), choices)
    columns = [
        f"{role} {listed(names)}"
        for role in ("id", "label", "number", "category", "text")
        if (names := [name for name, its in reading.node_roles.items() if its == role])
    ]
    if reading.edge_columns:
        columns.append(f"edge ends {listed(list(reading.edge_columns))}")
    lines = [
        "Read " + ", ".join(f"{number:,} {name}" for name, number in reading.counts.items()) + ".",
        f"Columns: {'; '.join(columns)}.",
        *reading.notes,
        *(f"Warning: {warning}" for warning in reading.warnings),
    ]
    print(*lines, sep="\n", file=sys.stderr)
    return reading.graph
