"""From a point in a chart of results to its run in Compare."""

from urllib.parse import parse_qsl

import streamlit as st

from pumgnn.config.comparison import DEFAULT_METHODS, Comparison
from pumgnn.config.recipes import WRITTEN, method_under, recipe_of
from pumgnn.config.settings import Settings, from_query
from pumgnn.ui.runtime import shell


def query(settings: Settings) -> dict[str, str]:
    """The cell's model, beside the thesis's pair if it is one of them."""
    pair = tuple(method_under(recipe_of(settings.method) or WRITTEN, m) for m in DEFAULT_METHODS)
    methods = pair if settings.method in pair else (settings.method,)
    return shell.run_link(Comparison(settings, methods))


def pick(run_key: object) -> None:
    if isinstance(run_key, str):
        st.session_state["open-cell"] = query(from_query(dict(parse_qsl(run_key))))


def follow_pick() -> None:
    """A callback cannot change the page, so the script does."""
    if link := st.session_state.pop("open-cell", None):
        st.switch_page(shell.page("compare"), query_params=link)
