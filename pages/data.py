import streamlit as st

from pumgnn.ui import ranking_view, shell, upload_view

with shell.frame("data"):
    shell.write_link({})
    st.title("Rank your own nodes")
    if upload := upload_view.draw():
        ranking_view.draw(upload)
