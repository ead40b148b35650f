"""Two tables in, a graph and an account of what was understood out."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from pumgnn.errors import PumgnnError
from pumgnn.graphs.derived import spectral_features
from pumgnn.graphs.graph import Graph
from pumgnn.graphs.matrices import degrees, undirected
from pumgnn.graphs.neighbours import nearest_neighbour_graph
from pumgnn.tables import ids, labels, limits, names
from pumgnn.tables.features import encode
from pumgnn.tables.formats import read_tables
from pumgnn.tables.source import Source
from pumgnn.tables.table import Table


@dataclass(frozen=True)
class Choices:
    """The user's corrections. What is None is recognised."""

    id_column: str | None = None
    label_column: str | None = None
    positive: str | None = None
    edge_columns: tuple[str, ...] | None = None
    ignored: tuple[str, ...] = ()
    complete: bool = False


@dataclass(frozen=True, eq=False)
class Tables:
    nodes: Table
    edges: Table | None
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Reading:
    graph: Graph
    node_roles: dict[str, str]  # what became of each column
    edge_columns: tuple[str, ...]
    notes: list[str]
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        graph = self.graph
        assert graph.marked is not None
        return {
            "nodes": graph.n_nodes,
            "edges": graph.adjacency.nnz // 2,
            "known positives": int(graph.marked.sum()),
            "isolated nodes": int((degrees(graph.adjacency) == 0).sum()),
            "features": graph.features.shape[1],
        }


def open_tables(nodes: Source | None, edges: Source | None) -> Tables:
    """One GraphML file, or one workbook with sheets named nodes and edges, can stand for both."""
    notes: list[str] = []
    from_nodes = read_tables(nodes, "nodes", notes) if nodes else {}
    from_edges = read_tables(edges, "edges", notes) if edges else {}
    node_table = from_nodes.get("nodes") or from_edges.get("nodes")
    edge_table = from_edges.get("edges") or from_nodes.get("edges")
    if node_table is None:
        raise PumgnnError("A node table is needed too (--nodes), to say which nodes are positive.")
    limits.check(node_table.file, len(node_table.cells), limits.NODES, "nodes")
    if edge_table:
        limits.check(edge_table.file, len(edge_table.cells), limits.EDGES, "edges")
        node_table = _header_checked(node_table, edge_table)
        edge_table = _header_checked(edge_table, node_table)
    return Tables(node_table, edge_table, notes)


def _header_checked(table: Table, other: Table) -> Table:
    """A first row that starts with one of the other table's ids is data."""
    first = table.header[1][0] if table.header else ""
    if not first or names.plain(first) in names.KNOWN or first == "0":
        return table
    is_id = any((other.cells[column] == first).any() for column in other.columns[:2])
    return table.header_as_data() if is_id else table


def read_graph(tables: Tables, choices: Choices) -> Reading:
    nodes, edges, notes = tables.nodes, tables.edges, list(tables.notes)
    warnings: list[str] = []
    if choices.id_column:
        id_column: str | None = nodes.column(choices.id_column)
    else:
        id_column = ids.find_id_column(nodes, edges)
    if id_column:
        ids.check_ids(nodes, id_column)
    roles = {nodes.column(name): "left out" for name in choices.ignored}
    label_column, marked = _label(nodes, id_column, choices, notes)
    roles |= {name: role for name, role in ((id_column, "id"), (label_column, "label")) if name}

    if id_column:
        node_ids = nodes.cells[id_column]
    else:
        node_ids = pd.Series(nodes.cells.index, nodes.cells.index).astype("str")
        notes.append("No column holds ids, so each node is named by its row number.")
    edge_columns: tuple[str, ...] = ()
    if edges:
        chosen = tuple(map(edges.column, choices.edge_columns or ()))
        edge_columns = chosen or ids.find_edge_columns(edges, node_ids)
        ends = pd.concat([edges.cells[column] for column in edge_columns])
        if unused := [column for column in edges.columns if column not in edge_columns]:
            notes.append(
                f"{edges.file}: ignored {names.listed(unused)}. Every edge counts the same."
            )

    columns = [column for column in nodes.columns if column not in roles]
    if edges and marked.all():
        node_ids, marked = _with_edge_nodes(node_ids, ends, notes)
        roles, columns = dict.fromkeys(columns, "left out") | roles, []
    if marked.all():
        raise PumgnnError(f"{nodes.file}: every node is positive, so none is left to rank.")

    # In the order of their ids, so that the order of the rows changes no score.
    keys = pd.DataFrame({"loose": ids.loose(node_ids), "id": node_ids}).reset_index(drop=True)
    order = keys.assign(size=keys["loose"].str.len()).sort_values(["size", "loose", "id"]).index
    node_ids, marked = node_ids.iloc[order], marked[order]
    counters = [c for c in columns if ids.is_another_id(c, nodes.cells[c])]
    in_order = replace(nodes, cells=nodes.cells.iloc[order]) if columns else nodes
    encoded = encode(in_order, columns, counters, marked, notes, warnings)

    features = encoded.features
    if edges:
        adjacency = _adjacency(edges.file, ends, nodes.file, node_ids, notes, warnings)
    elif features is None:
        raise PumgnnError(
            f"{nodes.file} has no usable feature column. Add one, or add an edge list."
        )
    else:
        limits.check(nodes.file, len(marked), limits.NODES_WITHOUT_EDGES, "nodes without edges")
        adjacency = nearest_neighbour_graph(features)
        notes.append("With no edge list, each node is linked to those with the nearest features.")
    if features is None:
        features = spectral_features(adjacency)
        notes.append("With no feature column, the features describe the graph's structure.")
    graph = Graph(
        features,
        adjacency,
        marked=marked,
        complete=choices.complete,
        ids=node_ids.tolist(),
        feature_names=encoded.feature_names or None,
        structural=encoded.features is None,
    )
    roles |= encoded.kinds
    return Reading(
        graph, {name: roles[name] for name in nodes.columns}, edge_columns, notes, warnings
    )


def _label(
    nodes: Table, id_column: str | None, choices: Choices, notes: list[str]
) -> tuple[str | None, np.ndarray]:
    if choices.label_column:
        column = nodes.column(choices.label_column)
    elif nodes.columns == [id_column]:
        return None, np.ones(len(nodes.cells), bool)
    else:
        column = labels.find_label_column(nodes, id_column, choices.positive)
    if column == id_column:
        raise PumgnnError(
            f"{nodes.file}: {names.quoted(column)} cannot be both the id and the label."
        )
    marked = labels.read_label(nodes, column, choices.positive)
    if not marked.all():
        cells, rest = (
            nodes.cells[column],
            "negative" if choices.complete else "unlabelled, not negative",
        )
        notes.append(
            f"In {names.quoted(column)}, {names.listed(cells[marked].unique().tolist())} is "
            f"positive. "
            f"All else ({names.listed(cells[~marked].unique().tolist())}) is {rest}."
        )
    return column, marked


def _with_edge_nodes(
    listed: pd.Series, ends: pd.Series, notes: list[str]
) -> tuple[pd.Series, np.ndarray]:
    """A node table may list the known positives alone. The other nodes then come from the edges."""
    others = ends[ends != ""].drop_duplicates()
    new = ~ids.loose(others).isin(ids.loose(listed))
    if new.all():
        raise PumgnnError(_no_match(listed, ends, "the edge list", "the node table"))
    everyone = pd.concat([listed, others[new]], ignore_index=True)
    limits.check("The graph", len(everyone), limits.NODES, "nodes")
    notes.append(
        f"The node table lists only positives. Added {new.sum():,} unlabelled nodes from the edges."
    )
    return everyone, np.arange(len(everyone)) < len(listed)


def _no_match(node_ids: pd.Series, ends: pd.Series, edge_file: str, node_file: str) -> str:
    return (
        f"No edge's ids occur in the node table: {edge_file} has ids like "
        f"{names.quoted(ends.iloc[0])}, "
        f"and {node_file} like {names.quoted(node_ids.iloc[0])}. "
        "Use the same ids in both, or name the id column (--id-column)."
    )


def _adjacency(
    file: str,
    ends: pd.Series,
    node_file: str,
    node_ids: pd.Series,
    notes: list[str],
    warnings: list[str],
) -> sp.csr_array:
    positions = ids.match(ends, node_ids, file, notes)
    sources, targets = positions.reshape(2, -1)
    known = (sources >= 0) & (targets >= 0)
    if not known.any():
        raise PumgnnError(_no_match(node_ids, ends[positions < 0], file, node_file))
    if not known.all():
        stray = ends[positions < 0].sort_index()
        (warnings if known.mean() < 0.9 else notes).append(
            f"{file}: dropped {(~known).sum():,} of {len(known):,} edges whose ends are not in "
            f"{node_file}, such as {names.quoted(stray.iloc[0])} in row {stray.index[0]}."
        )
    sources, targets = sources[known], targets[known]
    adjacency = undirected(sources, targets, len(node_ids))
    if loops := int((sources == targets).sum()):
        notes.append(f"{file}: dropped {loops:,} edges from a node to itself.")
    if repeats := len(sources) - loops - adjacency.nnz // 2:
        notes.append(
            f"{file}: merged {repeats:,} repeated or reversed edges. Direction is ignored."
        )
    return adjacency
