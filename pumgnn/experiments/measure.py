"""What a worker does for a sweep."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from pumgnn.graphs.graph import Graph
from pumgnn.loop import repeatable_arithmetic
from pumgnn.projection import display_sample, project
from pumgnn.roles import true_roles
from pumgnn.settings import Settings, run_key
from pumgnn.training import Completed, task_for
from pumgnn.version import RECIPE, VERSION

_CURVE_STEP = 10
_SEPARATION_SAMPLE = 1500
_SEPARATION_NEIGHBOURS = 10


def measure(settings: Settings, graph: Graph | None = None) -> Iterator[dict[str, Any] | None]:
    """Yields None each epoch, which lets the job be cancelled, and last the run's row."""
    run = Completed(task_for(settings, graph), settings)
    for number, _ in enumerate(run):
        if number % _CURVE_STEP == 0:
            yield None
    curve = [
        f"{epoch}:{loss:.3g}"
        for epoch, loss in enumerate(run.test_losses, 1)
        if epoch == 1 or epoch % _CURVE_STEP == 0
    ]
    yield {
        "recipe": RECIPE,
        "version": VERSION,
        "run": run_key(settings),
        **run.figures(),
        "separation": _separation(run),
        "test_loss_curve": " ".join(curve),
    }


def _separation(run: Completed) -> float | None:
    """Fig. 5.3 as a number: the share of a node's nearest neighbours in U that have its label.

    It is averaged over hidden positives and over negatives apart, so 0.5 is chance.
    """
    assert run.task.truth is not None
    nodes = run.task.problem.unlabelled[:_SEPARATION_SAMPLE]
    labels = run.task.truth.labels[nodes]
    if not labels.any() or labels.all() or len(nodes) <= _SEPARATION_NEIGHBOURS:
        return None
    points = torch.from_numpy(run.last.embedding()[nodes]).double()
    with repeatable_arithmetic():
        distances = torch.cdist(points, points).fill_diagonal_(torch.inf)
    nearest = distances.topk(_SEPARATION_NEIGHBOURS, largest=False).indices.numpy()
    agreement = (labels[nearest] == labels[:, None]).mean(axis=1)
    return float(np.mean([agreement[labels].mean(), agreement[~labels].mean()]))


def tsne_map(settings: Settings) -> Iterator[list[dict[str, Any]]]:
    """Fig. 5.3: the trained embedding of the display sample."""
    run = Completed(task_for(settings), settings).finish()
    nodes = display_sample(run.task.problem, settings.seed)
    points = next(project("t-SNE", run.last.embedding()[nodes]))
    yield [
        {"role": str(role), "x": round(float(x), 1), "y": round(float(y), 1)}
        for role, (x, y) in zip(true_roles(run.task)[nodes], points, strict=True)
    ]
