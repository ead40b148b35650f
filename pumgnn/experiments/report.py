"""A results folder as one HTML file that needs no network."""

from html import escape
from pathlib import Path

import plotly.io
from plotly.offline import get_plotlyjs

from pumgnn.catalogue import DATASETS
from pumgnn.charts.chart import Chart
from pumgnn.charts.sweeps import panel_chart, question_charts
from pumgnn.experiments.panels import Panel
from pumgnn.experiments.plans import PLANS
from pumgnn.experiments.questions import QUESTIONS
from pumgnn.experiments.results import Results
from pumgnn.experiments.store import Store
from pumgnn.experiments.verdicts import METHOD_NOTE, figures_table, verdict_html
from pumgnn.files import ASSETS, write_atomically
from pumgnn.settings import run_key
from pumgnn.version import RECIPE, VERSION

_LAYOUT = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(21rem, 1fr)); gap: 1rem; }
.dataframe td, .dataframe th { padding: .1rem .6rem; text-align: left; }
"""


def _charts_html(charts: list[Chart]) -> str:
    parts = []
    for chart in charts:
        spec = chart.spec | {"layout": chart.spec["layout"] | {"template": "plotly_white"}}
        drawn = plotly.io.to_html(
            spec, include_plotlyjs=False, full_html=False, default_height=chart.height
        )
        parts.append(f'<div role="img" aria-label="{escape(chart.alt)}">{drawn}</div>')
    return f'<div class="charts">{"".join(parts)}</div>'


def _variants_html(results: Results, datasets: list[str]) -> list[str]:
    cells = PLANS["variants"]
    names = [
        run_key(cell).removeprefix("dataset=cora&method=").replace("&ratio=0.5", "")
        for cell in cells
    ]
    if not any(row["method"] == "pu-sage" for row in results.rows):
        return []
    charts = (
        panel_chart(
            Panel(DATASETS[name], cells, column="validation_f1", names=names), results, dataset=name
        )
        for name in datasets
    )
    return ["<h2>Variants, at r = 50%</h2>", *(_charts_html([chart]) for chart in charts if chart)]


def write_report(folder: Path, epochs: int) -> Path:
    store = Store(folder)
    results, maps = Results(store.rows(), epochs), store.maps()
    datasets = [name for name in DATASETS if any(row["dataset"] == name for row in results.rows)]
    body = [
        "<h1>PUM-GNN, rerun</h1>",
        f"<p>{len(results.rows):,} runs by pumgnn {VERSION}, recipe {RECIPE}. "
        f"Those of {epochs} epochs are shown. "
        f"Crosses mark the figures of Hong's 2023 thesis. {METHOD_NOTE}</p>",
    ]
    for question in QUESTIONS.values():
        if not any(claim.gap(results, name) for claim in question.claims for name in datasets):
            continue
        body += [f"<h2>{question.tab}: {question.title}</h2><p>{escape(question.background)}</p>"]
        body += [verdict_html(question, results, datasets)]
        for name in datasets:
            body += [
                f"<h3>{DATASETS[name]}</h3>",
                _charts_html(question_charts(question, results, maps, name)),
            ]
            if not (table := figures_table(question, results, name)).empty:
                figures = table.drop(columns="settings").to_html(
                    index=False, na_rep="", float_format="{:.3f}".format, border=0
                )
                body.append(f"<details><summary>As a table</summary>{figures}</details>")
    body += _variants_html(results, datasets)
    style = (ASSETS / "style.css").read_text(encoding="utf-8") + _LAYOUT
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>PUM-GNN, rerun</title>'
        f"<style>{style}</style><script>{get_plotlyjs()}</script><main>{''.join(body)}</main></html>"
    )
    path = folder / "report.html"
    write_atomically(path, page.encode())
    return path
