import streamlit as st

from pumgnn.ui.runtime.shell import navigation
from pumgnn.ui.server.outside import stay_inside
from pumgnn.ui.server.routes import lifespan, routes


def main() -> None:
    navigation().run()


stay_inside()
app = st.App(main, routes=routes(), lifespan=lifespan)
