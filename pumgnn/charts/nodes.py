"""Plotly charts whose points are nodes. Each point carries its node's number for a click."""

import html
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from pumgnn import pool_history
from pumgnn.charts.chart import Chart
from pumgnn.charts.figure import HIDDEN_AXIS, axis, figure, marker
from pumgnn.charts.style import BLUE, GREY, NODE_LOOKS, ORANGE, POOL_COLOUR
from pumgnn.graphs.graph import Graph, degrees, neighbours
from pumgnn.run import Run

_NEIGHBOURHOOD = 45
_MAP_ROWS = 30


def _label(graph: Graph, node: int) -> str:
    return html.escape(graph.node_id(node)[:40])


def facts(run: Run, epoch: int, nodes: np.ndarray) -> list[str]:
    scores, counts = expit(run.logits(epoch)), degrees(run.task.problem.adjacency)
    return [
        f"Node {_label(run.graph, node)}<br>score {scores[node]:.2f} · {counts[node]} neighbours"
        for node in nodes
    ]


def _rings(name: str, points: np.ndarray, colour: str, size: int, symbol: str) -> dict[str, Any]:
    ring = {"symbol": symbol, "size": size, "color": colour, "line": {"width": 2}}
    x, y = points.T.tolist()
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": x,
        "y": y,
        "marker": ring,
        "hoverinfo": "skip",
    }


def node_map(
    title: str,
    points: np.ndarray,
    kinds: np.ndarray,
    *,
    nodes: np.ndarray | None = None,
    ids: Sequence[str] | None = None,
    hover: Sequence[str] | None = None,
    pool: Collection[int] = (),
    selected: Collection[int] = (),
    under: Sequence[dict[str, Any]] = (),
    over: Sequence[dict[str, Any]] = (),
    scale: float = 1,
    height: int = 430,
) -> Chart:
    """``kinds``, ``nodes``, ``ids`` and ``hover`` run parallel to ``points``."""
    nodes = np.arange(len(points)) if nodes is None else nodes
    points = points.astype(float).round(3)
    in_pool, is_selected = np.isin(nodes, list(pool)), np.isin(nodes, list(selected))
    traces, counts = list(under), []
    for name, look in NODE_LOOKS.items():
        if not len(rows := np.flatnonzero(kinds == name)):
            continue
        counts.append(f"{len(rows)} {name.lower()}")
        dimmed = is_selected.sum() > 1
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": points[rows, 0].tolist(),
                "y": points[rows, 1].tolist(),
                "customdata": nodes[rows].tolist(),
                "text": [f"{hover[row]}<br>{name}" for row in rows] if hover else name,
                "hoverinfo": "text",
                "marker": marker(
                    look, size=(look.size + 1) * scale, opacity=0.4 if dimmed else 0.85
                ),
            }
        )
    if in_pool.any():
        traces.append(
            _rings("Pool", points[in_pool], POOL_COLOUR, round(9 * scale) + 7, "circle-open")
        )
    if is_selected.any():
        traces.append(
            _rings("Selected", points[is_selected], BLUE, round(9 * scale) + 4, "square-open")
        )
    spec = figure(
        title,
        [*traces, *over],
        xaxis=HIDDEN_AXIS,
        yaxis=HIDDEN_AXIS,
        showlegend=True,
        dragmode="select",
    )

    def table() -> pd.DataFrame:
        columns = {"x": points[:, 0], "y": points[:, 1], "kind": kinds, "in_pool": in_pool}
        return pd.DataFrame({"node": nodes if ids is None else ids} | columns)

    chosen = f" {is_selected.sum()} selected." if is_selected.any() else ""
    return Chart(title, f"{title}: {', '.join(counts)}.{chosen}", spec, table, height=height)


def drawn_graph(
    title: str,
    run: Run,
    nodes: Sequence[int],
    kinds: np.ndarray,
    epoch: int | None = None,
    **more: Any,
) -> Chart:
    """The given nodes and the edges among them, laid out by networkx."""
    import networkx as nx

    index = np.array(nodes)
    drawing = nx.from_scipy_sparse_array(run.task.problem.adjacency[index][:, index])
    points = np.array(list(nx.kamada_kawai_layout(drawing).values())).round(3)
    x, y = (
        [value for a, b in drawing.edges for value in (side[a], side[b], None)]
        for side in points.T.tolist()
    )
    line = {"color": GREY, "width": 0.7}
    edges = {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": line,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    hover = (
        facts(run, epoch, index) if epoch else [f"Node {_label(run.graph, node)}" for node in nodes]
    )
    ids = [run.graph.node_id(node) for node in nodes]
    more = {"scale": 1.8, "height": 330} | more
    chart = node_map(
        title, points, kinds[index], nodes=index, ids=ids, hover=hover, under=[edges], **more
    )
    edge_to_edge = HIDDEN_AXIS | {"range": [-1.15, 1.15]}
    chart.spec["layout"] |= {"dragmode": False, "xaxis": edge_to_edge, "yaxis": edge_to_edge}
    return chart


def neighbourhood(run: Run, node: int, kinds: np.ndarray, epoch: int) -> Chart:
    adjacency = run.task.problem.adjacency
    near = neighbours(adjacency, node)[:_NEIGHBOURHOOD].tolist()
    found = list(
        dict.fromkeys(
            [
                node,
                *near,
                *(int(far) for n in near for far in neighbours(adjacency, n)[:_NEIGHBOURHOOD]),
            ]
        )
    )
    title = (
        "Two hops around it"
        if len(found) <= _NEIGHBOURHOOD
        else f"{_NEIGHBOURHOOD} nodes around it"
    )
    pool = run.pool_members(epoch).tolist()
    return drawn_graph(title, run, found[:_NEIGHBOURHOOD], kinds, epoch, pool=pool, selected=[node])


def mix_on_map(
    run: Run,
    epoch: int,
    nodes: np.ndarray,
    kinds: np.ndarray,
    pairs: Sequence[tuple[int, int, float]],
    pool: Collection[int] = (),
) -> Chart:
    """Each (positive, member, λ′) as a segment with its mix on it. PCA is linear, so this is exact."""
    points = run.pca(epoch)
    nodes = np.union1d(nodes, [node for pair in pairs for node in pair[:2]]).astype(int)
    x, y = (
        [value for a, b, _ in pairs for value in (side[a], side[b], None)]
        for side in points.T.tolist()
    )
    mixes = np.array([weight * points[a] + (1 - weight) * points[b] for a, b, weight in pairs])
    star = {"symbol": "star", "size": 20, "color": ORANGE, "line": {"width": 1, "color": "#222"}}
    over = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": x,
            "y": y,
            "line": {"color": ORANGE},
            "showlegend": False,
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": "Mix",
            "x": mixes[:, 0].tolist(),
            "y": mixes[:, 1].tolist(),
            "marker": star,
        },
    ]
    return node_map(
        "A mix lies between its two nodes",
        points[nodes],
        kinds[nodes],
        nodes=nodes,
        hover=facts(run, epoch, nodes),
        pool=pool,
        over=over,
        height=340,
    )


def pool_map(run: Run, epoch: int, kinds: np.ndarray) -> Chart:
    nodes, present, total = pool_history.membership(run, len(run.epochs), _MAP_ROWS)
    traces = []
    for name, look in NODE_LOOKS.items():
        rows, columns = np.nonzero(present & (kinds[nodes] == name)[:, None])
        if len(rows):
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": name,
                    "x": (columns + 1).tolist(),
                    "y": rows.tolist(),
                    "customdata": nodes[rows].tolist(),
                    "hovertemplate": "epoch %{x}, node %{y}",
                    "marker": marker(look, size=6),
                }
            )
    labels = [_label(run.graph, node) for node in nodes]
    cursor = {
        "type": "line",
        "x0": epoch,
        "x1": epoch,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": ORANGE},
    }
    title = (
        f"In the pool: top {len(nodes)} of {total:,} nodes"
        if total > len(nodes)
        else "Who is in the pool"
    )
    spec = figure(
        title,
        traces,
        xaxis=axis("Epoch", range=[0, len(run.epochs) + 1]),
        yaxis=axis(
            "Node",
            tickvals=list(range(len(nodes))),
            ticktext=labels,
            range=[len(nodes), -1],
            zeroline=False,
            tickfont={"size": 11},
        ),
        shapes=[cursor],
        showlegend=True,
        dragmode=False,
    )

    def table() -> pd.DataFrame:
        epochs = range(1, len(run.epochs) + 1)
        rows = [(e, run.graph.node_id(node)) for e in epochs for node in run.pool_members(e)]
        return pd.DataFrame(rows, columns=["epoch", "node"])

    alt = f"{total} nodes were ever in the pool. The most frequent was there for {present[0].sum()} epochs."
    return Chart(title, alt, spec, table, height=520)
