"""A run: settings in, a stream of records out."""

import time
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from pumgnn import graphs
from pumgnn.errors import PumgnnError
from pumgnn.graphs.graph import Graph
from pumgnn.loop import Progress, fit
from pumgnn.methods.table import prepare
from pumgnn.metrics import evaluate
from pumgnn.prior import estimate_prior
from pumgnn.probe import fit_to_graph
from pumgnn.recorder import Recorder
from pumgnn.records import Epoch, Prior, Record
from pumgnn.settings import SPECS, Settings, effective
from pumgnn.task import Task, Truth, make_task

_POOL_EPOCHS = 50  # pool_precision is the mean over this many last epochs


def task_for(settings: Settings, graph: Graph | None = None) -> Task:
    return make_task(graph or graphs.load(settings.dataset), settings)


def run(
    task: Task, settings: Settings, recorder: Recorder | None = None
) -> Generator[Record, None, Progress]:
    """Train, yielding a record an epoch. The truth reaches the metrics only, but for its prior."""
    settings, truth = effective(settings), task.truth
    learner = yield from prepare(task.problem, settings, truth.prior if truth else None)
    for progress in fit(learner):
        views = recorder.views(progress) if recorder else {}
        yield _epoch(progress, truth, views)
    return progress


def _epoch(progress: Progress, truth: Truth | None, views: dict[str, np.ndarray]) -> Epoch:
    step, pool = progress.step, progress.step.pool
    return Epoch(
        number=progress.epoch,
        risk=(step.minimise if step.risk is None else step.risk).item(),
        terms=step.terms,
        pool=pool,
        pool_precision=float(truth.labels[pool.members].mean()) if truth and pool else None,
        test=evaluate(progress.logits[truth.test], truth.labels[truth.test]) if truth else None,
        **views,
    )


def recorded_run(settings: Settings, graph: Graph | None = None) -> Iterator[Record]:
    """A run with the logits and embeddings that the pages show."""
    task = task_for(settings, graph)
    yield from run(task, settings, Recorder(task.problem.adjacency.shape[0], settings))


class Completed:
    """Iterates over a run's records, and then holds what the run ended with."""

    prior: Prior
    last: Progress

    def __init__(self, task: Task, settings: Settings) -> None:
        self.task, self.settings = task, settings
        self.test_losses: list[float] = []
        self._pool_precisions: list[float] = []
        self._seconds = 0.0

    def __iter__(self) -> Iterator[Record]:
        started = time.perf_counter()
        for record in self._records():
            if isinstance(record, Prior):
                self.prior = record
            elif isinstance(record, Epoch):
                if record.test:
                    self.test_losses.append(record.test.loss)
                if record.pool_precision is not None:
                    self._pool_precisions.append(record.pool_precision)
            yield record
        self._seconds = time.perf_counter() - started

    def _records(self) -> Iterator[Record]:
        self.last = yield from run(self.task, self.settings)

    def finish(self) -> "Completed":
        for _ in self:
            pass
        return self

    def figures(self) -> dict[str, Any]:
        """The settings and the results, as ``pumgnn train --json`` prints them."""
        problem, truth, logits = self.task.problem, self.task.truth, self.last.logits
        if truth is None:
            raise PumgnnError(
                "A graph with incomplete labels has no test figures. Rank it instead."
            )
        test, validation = (
            evaluate(logits[nodes], truth.labels[nodes]) for nodes in (truth.test, truth.validation)
        )
        recent = self._pool_precisions[-_POOL_EPOCHS:]
        return {
            **{name: getattr(self.settings, name) for name in SPECS},
            "prior": self.prior.value,
            "prior_source": self.prior.source,
            "prior_low": self.prior.low,
            "prior_high": self.prior.high,
            "true_prior": truth.prior,
            "n_labelled": len(problem.positive),
            "n_unlabelled": len(problem.unlabelled),
            "n_test": len(truth.test),
            **{
                name: getattr(test, name)
                for name in (
                    "f1",
                    "precision",
                    "recall",
                    "average_precision",
                    "tp",
                    "fp",
                    "fn",
                    "tn",
                )
            },
            "test_loss": test.loss,
            "pool_precision": float(np.mean(recent)) if recent else None,
            "validation_f1": validation.f1,
            "validation_average_precision": validation.average_precision,
            "seconds": round(self._seconds, 3),
        }


def train(settings: Settings) -> dict[str, Any]:
    """Train one model on a named dataset and return the figures of ``pumgnn train --json``."""
    return Completed(task_for(settings), settings).finish().figures()


def warm_up() -> None:
    """Pay for torch's lazy imports before anyone is waiting."""
    for _ in recorded_run(Settings(dataset="karate", epochs=2)):
        pass


def estimated_prior(settings: Settings, graph: Graph | None = None) -> Iterator[Prior]:
    """What ``prior="estimate"`` would use, without the training."""
    yield estimate_prior(
        fit_to_graph(task_for(settings, graph).problem, settings.seed), settings.seed
    )
