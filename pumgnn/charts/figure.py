"""What the Plotly figures share."""

from typing import Any

from pumgnn.charts.style import Look

SYMBOLS = {"circle": "circle", "diamond": "diamond", "triangle": "triangle-up", "rect": "square"}
DASHES = {"solid": "solid", "dashed": "dash", "dotted": "dot"}
HIDDEN_AXIS = {"visible": False}


def marker(look: Look, **more: Any) -> dict[str, Any]:
    return {"color": look.colour, "symbol": SYMBOLS[look.shape], "size": look.size + 1} | more


def axis(title: str, **more: Any) -> dict[str, Any]:
    text = {"text": title, "font": {"size": 14}, "standoff": 6}
    return {"title": text, "tickfont": {"size": 13}, "automargin": True} | more


def figure(title: str, traces: list[dict[str, Any]], **layout: Any) -> dict[str, Any]:
    heading = {"text": title, "x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"t": 8}}
    legend = {
        "orientation": "h",
        "x": 0,
        "xref": "container",
        "y": 0,
        "yref": "container",
        "yanchor": "bottom",
    }
    shared = {
        "title": heading | {"font": {"size": 16}},
        "legend": legend | {"font": {"size": 13}},
        "margin": {"l": 4, "r": 10, "t": 40, "b": 4},
        "hovermode": "closest",
    }
    return {"data": traces, "layout": shared | layout}
