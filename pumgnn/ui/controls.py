"""Widgets whose value lives in the session. Streamlit forgets a widget that leaves the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pumgnn.ui.session import current


def bound(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show ``value`` and report changes to ``on_change``."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def kept(key: str, default: Any) -> dict[str, Any]:
    """The arguments that make a widget remember its value from page to page."""
    values = current().kept
    return bound(key, values.setdefault(key, default), lambda value: values.update({key: value}))
