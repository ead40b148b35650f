"""What the stage can ask for. An answer depends on the request alone, and not on a session."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import replace
from functools import lru_cache

from starlette.concurrency import run_in_threadpool

from pumgnn.config.comparison import Comparison
from pumgnn.config.datasets import DATASETS, OWN_GRAPH
from pumgnn.config.settings import Settings
from pumgnn.errors import PumgnnError
from pumgnn.experiments import shipped
from pumgnn.graphs import layout, loading
from pumgnn.graphs.graph import Graph
from pumgnn.jobs import lanes
from pumgnn.jobs.cost import warning
from pumgnn.jobs.job import Job
from pumgnn.jobs.lanes import RECORDED_RUN, Order, run_order
from pumgnn.results.recording import Recording
from pumgnn.results.records import Ending, Epoch, Record
from pumgnn.stage import packets
from pumgnn.stage.cast import Actor, cast_for
from pumgnn.stage.opening import opening
from pumgnn.stage.page import page
from pumgnn.stage.wire import Packet, pack
from pumgnn.ui.server.guests import guest_with
from pumgnn.ui.server.request import StageRequest
from pumgnn.ui.server.watch import Watch

Packets = AsyncIterator[Packet | bytes]  # some are packed already

_REASONS_S = 3  # of computing for each run, unasked. Any other node is explained on demand.


class Feed:
    def __init__(self, request: StageRequest) -> None:
        self._request = request
        guest = guest_with(request.guest) if request.guest else None
        self._own_graph = guest.graph if guest else None
        self._settings, self._cast = self._staged()
        name = self._settings.dataset
        if not guest and not loading.is_available(name):
            raise PumgnnError(f"{DATASETS[name].label} is not on this machine yet.")
        self._orders = {
            a.key: run_order(RECORDED_RUN, a.settings, self._own_graph) for a in self._cast
        }
        self.watch = Watch(guest)

    def _staged(self) -> tuple[Settings, list[Actor]]:
        comparison, problems = Comparison.from_query(self._request.query, OWN_GRAPH)
        if problems or comparison.is_private != bool(self._own_graph):
            raise PumgnnError(" ".join(problems) or "Name a dataset, or bring a graph.")
        return comparison.shared, cast_for(comparison)

    def answer(self) -> Packets:
        answers: Mapping[str, Callable[[], Packets]] = {
            "opening": self._opening,
            "runs": self._runs,
            "layout": self._layout,
            "maps": self._maps,
            "reasons": self._reasons,
            "page": self._page,
        }
        return answers[self._request.want]()

    def _graph(self, actor: Actor) -> Graph:
        return self._own_graph or loading.graph_for(actor.settings)

    def _run(self, actor: Actor) -> Order:
        return self._orders[actor.key]

    def _recording(self, actor: Actor) -> Recording:
        return Recording(actor.settings, self._graph(actor), self.watch.job(self._run(actor)).items)

    async def _opening(self) -> Packets:
        packet = await run_in_threadpool(opening, self._cast, self._settings, self._own_graph)
        # What the server has finished, or is doing for someone else, costs this visitor nothing.
        costs = [order.cost for order in self._orders.values()]
        if warning(costs):
            costs = [order.cost for order in self._orders.values() if not self.watch.finds(order)]
        yield packet | {"warning": warning(costs)}

    async def _runs(self) -> Packets:
        request = self._request
        unfinished = [actor for actor in self._cast if actor.key not in request.finished]
        have = {actor.key: request.have.get(actor.key, 0) for actor in unfinished}
        read: dict[Job, int] = {}
        async for news in self.watch.ticks([*map(self._run, unfinished)]):
            if news:
                yield news
            for actor in unfinished:
                job = self.watch.job(self._run(actor))
                if job.key and job.state == "done" and not (have[actor.key] or job in read):
                    read[job] = len(job.items)
                    yield await run_in_threadpool(_whole_run, actor.key, actor.settings, job)
                elif records := job.items[read.get(job, 0) :]:
                    read[job] = read.get(job, 0) + len(records)
                    packet = packets.progress(actor.key, records, have[actor.key])
                    have[actor.key] += len(packet["epochs"])
                    yield packet
                    if isinstance(records[-1], Ending):
                        yield await run_in_threadpool(_ending, actor.key, actor.settings, job.items)
        lanes.board(lanes.TSNE)  # its workers warm up now that the first run is out of the way

    async def _layout(self) -> Packets:
        graph = await run_in_threadpool(self._graph, self._cast[0])
        if layout.at_hand(graph) is None:
            key, private = f"layout {layout.fingerprint(graph.adjacency)}", bool(self._own_graph)
            target = "pumgnn.graphs.layout:lay_out"
            order = Order(key, target, (graph.adjacency,), private, lane=lanes.TSNE)
            async for news in self.watch.until_done([order]):
                yield news
            yield packets.layout(self.watch.job(order).items[-1])

    async def _maps(self) -> Packets:
        async for news in self.watch.until_done([*map(self._run, self._cast)]):
            yield news
        orders = {}
        for actor in self._cast:
            run = self._recording(actor)
            for key, name, epoch in self._request.maps:
                if key == actor.key and epoch <= len(run.epochs):
                    orders[key, name, epoch] = Order(
                        f"{name} {epoch} {key}",
                        "pumgnn.results.projection:map_of_all",
                        (name, run.embedding(epoch), run.pca(epoch)),
                        bool(self._own_graph),
                        lane=name,
                    )
        async for news in self.watch.until_done(list(orders.values())):
            yield news
        for (key, name, epoch), order in orders.items():
            yield packets.embedding_map(key, name, epoch, self.watch.job(order).items[-1])

    async def _reasons(self) -> Packets:
        async for news in self.watch.until_done([*map(self._run, self._cast)]):
            yield news
        node, orders = self._request.node, {}
        is_unasked = node is None and self._request.want == "reasons"
        if is_unasked and (
            lanes.board().is_busy or any(o.cost.is_heavy for o in self._orders.values())
        ):
            return
        for actor in self._cast:
            run, order = self._recording(actor), self._run(actor)
            if node is not None and node >= run.graph.n_nodes:
                continue
            ending = self.watch.job(order).items[-1]
            nodes = run.most_asked_about() if node is None else [node]
            orders[actor.key] = replace(
                order,
                key=f"reasons {node} {actor.key}",
                target="pumgnn.training.reasons:reasons_after",
                arguments=(*order.arguments, run.prior, ending, nodes, _REASONS_S),
                background=node is None,
            )
        async for news in self.watch.until_done(list(orders.values())):
            yield news
        for key, order in orders.items():
            yield await run_in_threadpool(packets.reasons, key, self.watch.job(order).items)

    async def _page(self) -> Packets:
        kept = []
        for part in (self._opening, self._runs, self._layout, self._maps, self._reasons):
            async for packet in part():
                if isinstance(packet, dict) and packet["kind"] == "waiting":
                    yield packet
                else:
                    kept.append(packet)
        first = kept[0]
        assert isinstance(first, dict)
        html = await run_in_threadpool(page, first, kept[1:], self._request.moment)
        yield {"kind": "page", "html": html}


@lru_cache(maxsize=8)
def _whole_run(key: str, settings: Settings, job: Job) -> bytes:
    """Packed once for a class that opens one link."""
    return pack(packets.progress(key, job.items)) + pack(_ending(key, settings, job.items))


def _ending(key: str, settings: Settings, records: list[Record]) -> Packet:
    *_, last, ending = records
    assert isinstance(last, Epoch) and isinstance(ending, Ending)
    results = shipped.results()
    if last.test is None or settings.epochs != results.epochs:
        return packets.ending(key, {})
    note = results.processor_note(settings, last.test.f1, ending.processor)
    return packets.ending(key, results.values(settings), note)
