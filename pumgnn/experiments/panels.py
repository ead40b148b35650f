"""A chart's worth of cells, and the table of their figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from pumgnn.catalogue import METHODS
from pumgnn.experiments.results import Results, thesis_figures
from pumgnn.settings import Settings, run_key


@dataclass(frozen=True)
class Panel:
    """With ``along`` a curve for each method against that setting; without, a row for each cell."""

    title: str
    cells: Sequence[Settings]
    along: str | None = None
    column: str = "f1"
    thesis_table: str | None = None
    names: Sequence[str] | None = None  # in place of the methods' labels


def panel_table(panel: Panel, results: Results, **changes: Any) -> pd.DataFrame:
    """One row for each cell that has a result. ``changes`` apply to every cell."""
    rows = []
    for index, cell in enumerate(panel.cells):
        settings = replace(cell, **changes)
        mean, deviation, seeds = results.spread(settings, panel.column)
        if seeds:
            rows.append(
                {
                    "model": panel.names[index] if panel.names else METHODS[cell.method].label,
                    "x": getattr(cell, panel.along) if panel.along else None,
                    "mean": mean,
                    "sd": deviation,
                    "seeds": seeds,
                    "thesis": thesis_figures().get((panel.thesis_table or "", run_key(settings))),
                    "prior": results.spread(settings, "true_prior")[0],
                    "settings": replace(settings, epochs=results.epochs),
                }
            )
    return pd.DataFrame(rows)
