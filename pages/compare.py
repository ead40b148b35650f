import streamlit as st

from pumgnn.ui import further, live_view, runs, shell
from pumgnn.ui.session import current

with shell.frame("compare"):
    st.title("Learning from positive and unlabelled nodes")
    if task := runs.ready_task():
        live_view.draw(task)
        session = current()
        if session.started and not session.player.playing:
            further.prior()
        if task.truth:
            further.repeat_with_seeds(session.comparison)
            further.across_ratios(session.comparison)
        further.export(session.comparison)
