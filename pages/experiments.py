import streamlit as st

from pumgnn.ui import experiment_view, shell

with shell.frame("experiments"):
    st.title("The thesis, rerun")
    experiment_view.draw()
