"""A question's verdicts and figures as tables, for the page and for the report alike."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from pumgnn.catalogue import DATASETS
from pumgnn.experiments.panels import panel_table
from pumgnn.experiments.questions import Question
from pumgnn.experiments.results import CLOSE, FAILS, HOLDS, Results

METHOD_NOTE = (
    "A verdict rests on the gap between two settings, taken seed by seed. It holds, "
    "or does not, when "
    "the gap's whole 95% t-interval (the ± shown) lies on one side of what is claimed."
)
_BADGES = {HOLDS: ("holds", "✓"), FAILS: ("fails", "✗"), CLOSE: ("close", "≈")}


def verdict_html(question: Question, results: Results, datasets: Sequence[str]) -> str:
    rows = []
    for claim in question.claims:
        cells = []
        for gap in (claim.gap(results, dataset) for dataset in datasets):
            if gap is None:
                cells.append("<td>not run</td>")
                continue
            verdict = gap.verdict(claim.at_least)
            style, sign = _BADGES[verdict]
            cells.append(f'<td class="{style}"><b>{sign} {verdict}</b> <small>{gap}</small></td>')
        rows.append(f'<tr><th scope="row">{escape(claim.text)}</th>{"".join(cells)}</tr>')
    head = "".join(f'<th scope="col">{DATASETS[name]}</th>' for name in datasets)
    return (
        f'<table class="verdicts"><tr><th scope="col">Claim</th>{head}</tr>{"".join(rows)}</table>'
    )


def figures_table(question: Question, results: Results, dataset: str) -> pd.DataFrame:
    tables = [
        table.assign(chart=panel.title)
        for panel in question.panels
        if not (table := panel_table(panel, results, dataset=dataset)).empty
    ]
    if not tables:
        return pd.DataFrame()
    columns = ["chart", "model", "x", "mean", "sd", "seeds", "thesis", "settings"]
    table = pd.concat(tables, ignore_index=True)[columns].astype({"x": float, "thesis": float})
    return table.rename(columns={"x": "at", "mean": "ours"}).dropna(axis=1, how="all")
