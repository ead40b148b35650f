import streamlit as st

from pumgnn.ui import inspector, pool_view, runs, shell

with shell.frame("pool"):
    st.title("The candidate pool")
    st.caption(
        "Each epoch, PUM picks the unlabelled nodes most like a known positive, "
        "and mixes them with positives."
    )
    if (models := runs.finished_runs()) and (run := pool_view.choose_model(models)):
        slider, switch = st.columns([4, 1], vertical_alignment="center", gap="medium")
        with slider:
            epoch = runs.epoch_slider(run.settings.epochs)
        with switch:
            if run.task.truth:
                runs.truth_switch()
        pool_view.over_time(run, epoch)
        pool_view.members(run, epoch)
        inspector.draw(models, epoch)
