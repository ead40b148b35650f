from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Chart:
    title: str
    alt: str  # for those who cannot see it
    spec: dict[str, Any]  # an ECharts option if live, otherwise a Plotly figure as a dict
    table: Callable[[], pd.DataFrame]  # the data, built only for a download
    live: bool = False
    height: int = 270
    nodes: list[list[int]] | None = None  # of a live chart: each series' node for each point
