"""Lines, bars and scatters that update in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pumgnn.charts.chart import Chart
from pumgnn.charts.style import GREY, NODE_LOOKS, POOL_COLOUR, Look

_DASHES = {"dashdot": [9, 3, 2, 3], "longdash": [16, 4]}
_HATCH = {
    "symbol": "rect",
    "dashArrayX": [1, 0],
    "dashArrayY": [3, 4],
    "rotation": -0.8,
    "color": "#ffffffb0",
}


@dataclass(frozen=True)
class Line:
    name: str
    points: Mapping[Any, float]  # x → y
    look: Look


def _frame(title: str, legend_entries: int, **option: Any) -> dict[str, Any]:
    legend_height = 46 if legend_entries > 2 else 24
    return {
        "title": {
            "text": title,
            "left": 0,
            "top": 5,
            "textStyle": {"fontSize": 16, "fontWeight": 700},
        },
        "legend": {
            "left": 0,
            "top": 26,
            "itemGap": 10,
            "textStyle": {"fontSize": 13},
            "type": "plain",
        },
        "grid": {"left": 4, "right": 6, "top": 40 + legend_height, "bottom": 4},
        "animation": False,
        **option,
    }


def _axis(name: str = "", **more: Any) -> dict[str, Any]:
    label = {"fontSize": 13, "hideOverlap": True} | more.pop("axisLabel", {})
    text = {
        "name": name,
        "nameLocation": "middle",
        "nameGap": 26,
        "nameTextStyle": {"fontSize": 13},
    }
    return {"type": "value", **text, "axisLabel": label, **more}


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
    series: list[dict[str, Any]] = [
        {
            "id": f"line-{index}",
            "type": "line",
            "name": line.name,
            "data": [[x, round(y, 4)] for x, y in line.points.items()],
            "symbol": line.look.shape,
            "showSymbol": len(line.points) == 1,
            "color": line.look.colour,
            "lineStyle": {"width": 2.2, "type": _DASHES.get(line.look.dash, line.look.dash)},
        }
        for index, line in enumerate(lines)
    ]
    marks: list[dict[str, Any]] = []
    if level:
        # In the margin, where no curve can cross it.
        label = {"formatter": level[0], "position": "end", "rotate": 90, "align": "center"}
        label |= {"verticalAlign": "top", "distance": 3, "fontSize": 13}
        marks.append({"yAxis": level[1], "label": label})
    if cursor is not None:
        marks.append({"xAxis": cursor, "label": {"show": False}})
    if marks and series:
        series[0]["markLine"] = {
            "silent": True,
            "symbol": "none",
            "data": marks,
            "lineStyle": {"color": GREY},
        }
    option = _frame(
        title,
        len(lines),
        xAxis=_axis(
            x_name,
            min=0,
            max=x_end,
            splitLine={"show": False},
            splitNumber=3,
            axisLine={"onZero": False},
        ),
        yAxis=_axis(
            "", splitNumber=4, **({"min": 0, "max": 1, "interval": 0.25} if shares else {})
        ),
        tooltip={"trigger": "axis", "valueFormatter": "%.3f", "confine": True},
        series=series,
    )
    if level and level[0]:
        option["grid"]["right"] = 10
    option["legend"] |= {"itemWidth": 26, "itemStyle": {"opacity": 0}}  # the dash is the key
    ends = [
        f"{line.name} is at {list(line.points.values())[-1]:.2f}" for line in lines if line.points
    ]

    def table() -> pd.DataFrame:
        columns = {line.name: pd.Series(line.points, dtype=float) for line in lines}
        return pd.DataFrame(columns).rename_axis(x_name).reset_index()

    alt = f"{title}, by {x_name.lower()}. {'; '.join(ends) or 'Nothing is trained yet'}."
    return Chart(title, alt, option, table, live=True, height=height)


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
    series: list[dict[str, Any]] = [
        {
            "id": f"bar-{index}",
            "type": "bar",
            "name": name,
            "data": [round(value, 2) for value in values],
            "color": colour,
            "barMaxWidth": 56,
            "itemStyle": {"decal": _HATCH} if index == 1 else {},
            "label": {"show": True, "position": "top", "fontSize": 14},
        }
        for index, (name, (values, colour)) in enumerate(bars.items())
    ]
    if level:
        label = {"formatter": level[0], "position": "insideStartTop"}
        mark = {"yAxis": level[1], "label": label, "lineStyle": {"color": GREY}}
        series[0]["markLine"] = {"silent": True, "symbol": "none", "data": [mark]}
    scale = (
        {"interval": 0.25} if top == 1 else {"splitNumber": 4, "axisLabel": {"showMaxLabel": False}}
    )
    wrapped = {
        "interval": 0,
        "width": 200 // max(2, len(groups)) + 14,
        "overflow": "break",
        "lineHeight": 15,
        "hideOverlap": False,
    }
    if len(groups) > 2 and max(map(len, groups)) > 7:  # a long name would break in mid-word
        wrapped = {"interval": 0, "rotate": 25, "hideOverlap": False}
    option = _frame(
        title,
        len(bars),
        xAxis=_axis(type="category", data=list(groups), axisLabel=wrapped),
        yAxis=_axis(min=0, max=top, **scale),
        tooltip={"trigger": "axis", "confine": True},
        series=series,
    )
    values = {name: list(numbers) for name, (numbers, _) in bars.items()}
    said = [
        f"{group}: "
        + ", ".join(f"{name} {round(numbers[i], 2):g}" for name, numbers in values.items())
        for i, group in enumerate(groups)
    ]
    alt = f"{title}. {'; '.join(said)}."
    return Chart(title, alt, option, lambda: pd.DataFrame({"Model": groups} | values), True, height)


def moving_scatter(
    title: str,
    nodes: np.ndarray,
    ids: Sequence[str],
    points: np.ndarray,
    kinds: np.ndarray,
    in_pool: np.ndarray,
) -> Chart:
    """Nodes on fixed axes. ``points`` are in standard deviations; the far ones sit on the rim."""
    shown = points.clip(-3.9, 3.9).round(2).tolist()
    groups = {name: np.flatnonzero(kinds == name) for name in NODE_LOOKS} | {
        "Pool": np.flatnonzero(in_pool)
    }
    groups = {name: rows for name, rows in groups.items() if len(rows)}
    series = []
    for name, rows in groups.items():
        look = NODE_LOOKS.get(name, Look(POOL_COLOUR, size=15))
        ring = {"color": "transparent", "borderColor": POOL_COLOUR, "borderWidth": 2, "opacity": 1}
        series.append(
            {
                "id": name,
                "type": "scatter",
                "name": name,
                "data": [[*shown[row], ids[row]] for row in rows.tolist()],
                "symbol": look.shape,
                "symbolSize": look.size,
                "itemStyle": ring if name == "Pool" else {"color": look.colour, "opacity": 0.8},
                "selectedMode": "single",
            }
        )
    axis = {"type": "value", "min": -4, "max": 4, "show": False}
    tooltip = {"trigger": "item", "formatter": "Node {@[2]}<br>{a}", "confine": True}
    option = _frame(title, 3, xAxis=axis, yAxis=axis, tooltip=tooltip, series=series)
    option["legend"]["itemWidth"] = 13
    counts = ", ".join(f"{len(rows)} {name.lower()}" for name, rows in groups.items())

    def table() -> pd.DataFrame:
        return pd.DataFrame(
            {"node": ids, "x": points[:, 0], "y": points[:, 1], "kind": kinds, "in_pool": in_pool}
        )

    by_series = [nodes[rows].tolist() for rows in groups.values()]
    return Chart(
        title, f"{title}, in two dimensions: {counts}.", option, table, True, 300, by_series
    )
