"""The Learn page. ``web/learn.js`` runs the lessons, and asks here only for a download."""

import streamlit as st

from pumgnn.config.datasets import DATASETS
from pumgnn.graphs import loading
from pumgnn.lessons.catalogue import BY_NUMBER, all_lessons
from pumgnn.lessons.telling import outline
from pumgnn.ui.runtime.session import current
from pumgnn.ui.server import rooms
from pumgnn.ui.widgets import component
from pumgnn.ui.widgets.display import notice
from pumgnn.ui.widgets.download import download

_KEY = "stage-learn"


def draw() -> None:
    lessons, slips = all_lessons()
    datasets = {lesson.staging.settings.dataset for lesson in lessons}
    with st.container():
        if slips:
            notice("error", slips)
        wanted, kept = st.session_state.get(_KEY, {}).get("wanted"), current().kept
        if wanted and wanted != kept.get("wanted") and wanted["dataset"] in datasets:
            download(wanted["dataset"])
            kept["wanted"] = wanted
    data = {
        "lessons": [*map(outline, lessons)],
        "byNumber": BY_NUMBER,
        "absent": {n: DATASETS[n].label for n in sorted(datasets) if not loading.is_available(n)},
        "limits": {"students": rooms.MOST_STUDENTS, "hours": rooms.HOURS},
    }
    component.mount("learn.js", _KEY, data, on_wanted_change=lambda: None)
