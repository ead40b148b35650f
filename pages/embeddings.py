import streamlit as st

from pumgnn.ui import embedding_view, inspector, runs, shell

with shell.frame("embeddings"):
    st.title("Embeddings")
    st.caption(
        "Each model turns a node into a list of numbers. "
        "These maps flatten those into two dimensions."
    )
    shell.adopt("map", "map", embedding_view.MAPS)
    if models := runs.finished_runs():
        epoch = embedding_view.draw(models)
        inspector.draw(models, epoch)
