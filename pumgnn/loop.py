"""The one training loop."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch

from pumgnn.errors import PumgnnError
from pumgnn.methods.base import Learner, Step
from pumgnn.nn.network import Pass


@contextmanager
def repeatable_arithmetic() -> Iterator[None]:
    """One thread, so that sums keep their order, and no denormals.

    Weight decay drives unused weights into the denormal range, where a CPU is many times slower.
    """
    threads = torch.get_num_threads()
    if threads != 1:
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with torch.enable_grad():
            yield
    finally:
        torch.set_flush_denormal(False)
        if threads != 1:
            torch.set_num_threads(threads)


@dataclass(frozen=True, eq=False)
class Progress:
    """One epoch's outcome. Read its embedding before asking for the next epoch."""

    epoch: int
    step: Step
    logits: np.ndarray
    _after: Pass

    def embedding(self) -> np.ndarray:
        with repeatable_arithmetic():
            return self._after.embedding.numpy()


def fit(learner: Learner) -> Iterator[Progress]:
    optimiser = torch.optim.Adam(
        learner.network.parameters(),
        lr=learner.settings.learning_rate,
        weight_decay=learner.weight_decay,
        fused=True,
    )
    with repeatable_arithmetic():
        current = learner.forward()
    for epoch in range(1, learner.settings.epochs + 1):
        with repeatable_arithmetic():
            step = learner.step(current, epoch)
            optimiser.zero_grad()
            step.minimise.backward()
            optimiser.step()
            current = learner.forward()
            logits = learner.answer(current, epoch)
        if not np.isfinite(logits).all():
            raise PumgnnError(f"Training diverged at epoch {epoch}. Lower the learning rate.")
        yield Progress(epoch, step, logits, current)


def fit_quietly(learner: Learner) -> np.ndarray:
    """Train to the end and return the logits."""
    return deque(fit(learner), maxlen=1)[0].logits
