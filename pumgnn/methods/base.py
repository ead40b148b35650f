"""What the training loop asks of a method."""

from dataclasses import dataclass, field

import numpy as np
from torch import Tensor

from pumgnn.nn.network import Network, Pass
from pumgnn.nn.sparse import Links, as_input
from pumgnn.records import Pool
from pumgnn.settings import Settings, method_of
from pumgnn.task import Problem, Stream


@dataclass(frozen=True)
class Step:
    minimise: Tensor
    risk: Tensor | None = None  # what to report, where that is something else
    terms: dict[str, float] = field(default_factory=dict)
    pool: Pool | None = None


class Learner:
    """A network and the loss that it steps on. It holds no hidden label."""

    weight_decay = 5e-4

    def __init__(self, problem: Problem, settings: Settings, prior: float) -> None:
        self.problem, self.settings, self.prior = problem, settings, prior
        self.method = method_of(settings)
        self.rng = Stream.METHOD.generator(settings.seed)
        self.features = as_input(problem.features)
        self.links = Links(problem.adjacency)
        self.network = self.build_network()

    def build_network(self) -> Network:
        settings, inputs = self.settings, self.problem.features.shape[1]
        return Network(self.method.backbone, inputs, settings.width, settings.layers, settings.seed)

    def forward(self) -> Pass:
        return Pass(self.network, self.features, self.links)

    def step(self, current: Pass, epoch: int) -> Step:
        raise NotImplementedError

    def answer(self, current: Pass, epoch: int) -> np.ndarray:
        """The logits that the model stands by after an epoch. Above zero means positive."""
        return current.logits.numpy()
