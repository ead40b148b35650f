"""The results of Compare's two sweeps. It loads pandas, so it is imported on demand."""

from itertools import combinations

import streamlit as st

from pumgnn.config.comparison import Comparison
from pumgnn.config.methods import METHODS
from pumgnn.config.settings import Settings
from pumgnn.experiments.charts import panel_chart
from pumgnn.experiments.panels import Panel
from pumgnn.experiments.results import CLOSE, Results
from pumgnn.ui.widgets.display import notice
from pumgnn.ui.widgets.figures import show_all


def over_seeds(results: Results, comparison: Comparison, seeds: range) -> None:
    which = f"seeds {seeds[0]} to {seeds[-1]}"
    panels = [
        Panel(f"F1, {which}", comparison.runs),
        Panel(f"Ranking, {which}", comparison.runs, column="average_precision"),
    ]
    _show(panels, results, "seeds")
    if gaps := _gaps(comparison, results):
        notice("info", gaps)


def over_ratios(plan: list[Settings], results: Results) -> None:
    titles = {"fn": "Missed positives (FN)", "tp": "Found positives (TP)", "f1": "Test F1"}
    panels = [Panel(title, plan, "ratio", column) for column, title in titles.items()]
    _show(panels, results, "ratios")
    st.caption(f"The thesis's Fig. 5.1, for your settings and seed {plan[0].seed}.")


def _gaps(comparison: Comparison, results: Results) -> list[str]:
    lines = []
    for ahead, behind in combinations(
        sorted(comparison.runs, key=lambda s: -results.spread(s)[0]), 2
    ):
        if gap := results.gap([ahead], [behind]):
            verdict = "could be luck" if gap.verdict() == CLOSE else "is more than luck"
            names = f"{METHODS[ahead.method].label} over {METHODS[behind.method].label}"
            lines.append(f"{names}: {gap} F1 (95% interval, paired by seed). The gap {verdict}.")
    return lines


def _show(panels: list[Panel], results: Results, key: str) -> None:
    show_all([chart for panel in panels if (chart := panel_chart(panel, results))], key, 3)
