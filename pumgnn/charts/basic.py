"""Lines and bars."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pumgnn.charts.chart import Chart
from pumgnn.charts.figure import axis, figure
from pumgnn.charts.style import GREY, Look


@dataclass(frozen=True)
class Line:
    name: str
    points: Mapping[Any, float]  # x → y
    look: Look


def _guides(level: tuple[str, float] | None, cursor: float | None = None) -> list[dict[str, Any]]:
    line = {"type": "line", "line": {"color": GREY, "width": 1.3, "dash": "dash"}}
    guides = []
    if level:
        name, y = level
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
        guides.append(line | across | {"name": name, "showlegend": bool(name)})
    if cursor is not None:
        guides.append(line | {"yref": "paper", "y0": 0, "y1": 1, "x0": cursor, "x1": cursor})
    return guides


def line_chart(
    title: str,
    lines: Sequence[Line],
    *,
    x_end: float,
    x_name: str = "Epoch",
    shares: bool = False,
    level: tuple[str, float] | None = None,
    cursor: float | None = None,
    height: int = 270,
) -> Chart:
    """``level`` is a named horizontal line, and ``cursor`` a vertical one."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(line.points) > 1 else "markers",
            "name": line.name,
            "x": list(line.points),
            "y": [round(y, 4) for y in line.points.values()],
            "line": {"width": 2.2, "color": line.look.colour, "dash": line.look.dash},
        }
        for line in lines
    ]
    spec = figure(
        traces,
        xaxis=axis(x_name, range=[0, x_end], showgrid=False),
        yaxis=axis("", **({"range": [0, 1.02], "dtick": 0.25} if shares else {})),
        shapes=_guides(level, cursor),
        showlegend=True,
        hovermode="x unified",
    )
    ends = [f"{line.name} is at {list(line.points.values())[-1]:.2f}" for line in lines]

    def table() -> pd.DataFrame:
        columns = {f"{line.name}: {title}": pd.Series(line.points, dtype=float) for line in lines}
        return pd.DataFrame(columns).rename_axis(x_name).reset_index()

    return Chart(title, f"{title}, by {x_name.lower()}. {'; '.join(ends)}.", spec, table, height)


def bar_chart(
    title: str,
    groups: Sequence[str],
    bars: Mapping[str, tuple[Sequence[float], str]],
    *,
    top: float | None = None,
    level: tuple[str, float] | None = None,
    height: int = 270,
) -> Chart:
    """``bars`` maps a name to its values and colour. The second kind of bar is hatched."""
    values = {name: [round(n, 2) for n in numbers] for name, (numbers, _) in bars.items()}
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": list(groups),
            "y": values[name],
            "text": [f"{value:g}" for value in values[name]],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": colour, "pattern": {"shape": "/" if index == 1 else ""}},
        }
        for index, (name, (_, colour)) in enumerate(bars.items())
    ]
    spec = figure(
        traces,
        xaxis=axis("", type="category"),
        yaxis=axis("", **({"range": [0, top * 1.1]} if top else {"rangemode": "tozero"})),
        shapes=_guides(level),
        showlegend=True,
        bargap=0.4,
    )
    said = [
        f"{group}: " + ", ".join(f"{name} {numbers[i]:g}" for name, numbers in values.items())
        for i, group in enumerate(groups)
    ]
    alt = f"{title}. {'; '.join(said)}."
    return Chart(title, alt, spec, lambda: pd.DataFrame({title: groups} | values), height)


def lying_bars(title: str, bars: Sequence[tuple[str, float]], colour: str, unit: str) -> Chart:
    """For long names, which may be a user's text. Each stands above its bar, to fit a phone."""
    names, values = [name for name, _ in bars], [round(value, 2) for _, value in bars]
    places = list(range(len(bars)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": places,
        "width": 0.3,
        "text": [f"{value:g}" for value in values],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": colour},
    }
    above = {"x": 0, "xref": "paper", "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    spec = figure(
        [trace],
        xaxis=axis(unit, range=[0, 1.2 * max([0.01, *values])], showgrid=False, zeroline=False),
        yaxis={"visible": False, "range": [len(bars) - 0.6, -0.8]},
        annotations=[
            above | {"y": place - 0.12, "text": html.escape(name, quote=False)}
            for place, name in enumerate(names)
        ],
        showlegend=False,
    )
    alt = f"{title}. {'; '.join(f'{n}: {v:g}' for n, v in zip(names, values, strict=True))}."
    rows = pd.DataFrame({title: names, unit: values})
    return Chart(title, alt, spec, lambda: rows, 60 + 40 * len(bars))
