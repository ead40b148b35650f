"""A visitor without a browser: it speaks Streamlit's protocol and ticks its fragments."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_S = 600


async def visit(
    port: int, page: str, query: str, is_awaited: Callable[[Any], bool]
) -> tuple[float, Any]:
    """Opens a link and stays until the awaited element arrives. Returns the wait and it."""
    started = time.perf_counter()
    timers: dict[str, asyncio.Task[None]] = {}
    page_hash = ""
    async with (
        asyncio.timeout(PATIENCE_S),
        connect(
            f"ws://localhost:{port}/_stcore/stream",
            max_size=None,
            ping_interval=None,
            open_timeout=None,
            proxy=None,
        ) as socket,
    ):

        async def rerun(fragment: str = "") -> None:
            message = BackMsg()
            state = message.rerun_script
            state.query_string, state.page_name, state.page_script_hash = query, page, page_hash
            state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
            await socket.send(message.SerializeToString())

        async def tick(fragment: str, interval: float) -> None:
            while True:
                await asyncio.sleep(interval)
                await rerun(fragment)

        def stop_timers() -> None:
            while timers:
                timers.popitem()[1].cancel()

        await rerun()
        try:
            while True:
                message = ForwardMsg.FromString(await socket.recv(decode=False))
                kind = message.WhichOneof("type")
                if kind == "navigation":  # a full run begins, and announces its timers anew
                    stop_timers()
                    page_hash = message.navigation.page_script_hash
                elif kind == "auto_rerun" and message.auto_rerun.fragment_id not in timers:
                    fragment = message.auto_rerun.fragment_id
                    timers[fragment] = asyncio.create_task(
                        tick(fragment, message.auto_rerun.interval)
                    )
                elif kind == "delta":
                    element = message.delta.new_element
                    if element.HasField("exception") or 'class="notice error"' in element.html.body:
                        raise RuntimeError(f"{page}?{query} showed an error: {element}")
                    if is_awaited(element):
                        return time.perf_counter() - started, element
        finally:
            stop_timers()
