"""Why one row of a ranking is where it is."""

from html import escape

import numpy as np
import streamlit as st

from pumgnn.charts.bars import lying_bars
from pumgnn.charts.place import place_chart
from pumgnn.charts.style import ORANGE, PURPLE
from pumgnn.graphs import layout
from pumgnn.graphs.graph import Graph
from pumgnn.graphs.matrices import neighbours
from pumgnn.jobs import lanes
from pumgnn.results.ranking import Ranking, Why
from pumgnn.ui.runtime import work
from pumgnn.ui.widgets.display import notice, paragraph
from pumgnn.ui.widgets.figures import show

_NAMED = 6
_UNIT = "How much it raised the score (logits)"


def draw(ranking: Ranking, graph: Graph, node: int) -> None:
    row, why = ranking.table.loc[node], ranking.reasons.get(node)
    st.html(f'<h3 class="why">Why {escape(row["id"][:60])} is number {row["rank"]:,}</h3>')
    paragraph(f"{_known_near(graph, node)} It is most like {row['most_similar_positive']}.", "")
    own, around, picture = st.columns([1, 1, 1.6], gap="medium")
    if why is None:
        with own:
            notice("info", "On a graph this large, this model explains only its top rows.")
    else:
        with own:
            _bars("Features that raised it", why.features, PURPLE, "No feature raised its score.")
        with around:
            named = [(_name(graph, other), part) for other, part in why.neighbours]
            _bars("Nodes that raised it", named, ORANGE, "No other node raised its score.")
    with picture:
        _place(graph, node, why or Why([], []))


def _bars(title: str, bars: list[tuple[str, float]], colour: str, otherwise: str) -> None:
    if bars:
        show(lying_bars(title, bars, colour, _UNIT), f"rank-{title}")
    else:
        paragraph(otherwise, "aside")


def _name(graph: Graph, node: int) -> str:
    is_known = graph.marked is not None and graph.marked[node]
    return graph.node_id(node)[:30] + " (known positive)" * bool(is_known)


def _known_near(graph: Graph, node: int) -> str:
    assert graph.marked is not None
    first = neighbours(graph.adjacency, node)
    second = np.setdiff1d(graph.adjacency[first].indices, [node, *first])
    lines = []
    for where, nodes in (("linked to it", first), ("two steps away", second)):
        if len(known := nodes[graph.marked[nodes]]):
            more = f" and {len(known) - _NAMED:,} more" if len(known) > _NAMED else ""
            ids = ", ".join(graph.node_id(each)[:30] for each in known[:_NAMED])
            lines.append(f"Known positives {where}: {ids}{more}.")
    return " ".join(lines) or "No known positive is within two steps of it."


def _place(graph: Graph, node: int, why: Why) -> None:
    if (positions := layout.at_hand(graph)) is None:
        key, target = (
            f"layout {layout.fingerprint(graph.adjacency)}",
            "pumgnn.graphs.layout:lay_out",
        )
        order = lanes.Order(key, target, (graph.adjacency,), private=True, lane=lanes.TSNE)
        jobs = work.follow("ranking-layout", [order])
        if not work.wait_for(jobs, "Drawing the graph") or work.show_failures("ranking-layout"):
            return
        positions = jobs[0].items[-1]
    show(place_chart(graph, positions, node, [other for other, _ in why.neighbours]), "rank-place")
