"""``recommended``: nnPU on an MLP whose scores are propagated, taught by its own average."""

from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from pumgnn.methods.base import Learner, Step
from pumgnn.methods.pu import terms_of
from pumgnn.mixup import rows
from pumgnn.nn.network import Network, Pass
from pumgnn.probe import Fitted, propagate
from pumgnn.risks import Risk, pu_risk
from pumgnn.settings import Settings

_WIDTH = 32
_MEMORY = 0.95  # of the running average of the logits
_WARM_UP_EPOCHS = 40
_TEMPERATURE = 0.35
_POSITIVE_WEIGHT = 0.3


class PropagatedPass(Pass):
    """Predict, then propagate (Gasteiger et al. 2019), with half of the nodes muted in training."""

    def __init__(self, learner: "Propagated") -> None:
        super().__init__(learner.network, learner.features, learner.links)
        self._restart = learner.fitted.restart
        self._hidden = torch.relu(self._first)

    def _spread(self, values: Tensor) -> Tensor:
        return propagate(self.links.normalised, values, self._restart)

    def training_logits(self) -> Tensor:
        own = self.network.dropout(self._hidden) @ self.network.head.weight.view(-1)
        if self._restart < 0.5:  # otherwise too little comes from the neighbours to stand in
            own = self.network.dropout(own)
        return self._spread(own) + self.network.head.bias

    @cached_property
    @torch.no_grad()
    def logits(self) -> Tensor:
        return (
            self._spread(self._hidden @ self.network.head.weight.view(-1)) + self.network.head.bias
        )

    @cached_property
    @torch.no_grad()
    def embedding(self) -> Tensor:
        return self._spread(self._hidden.detach())


class Propagated(Learner):
    """The network alone. Its answer is the running average of its logits."""

    memory = _MEMORY

    def __init__(self, fitted: Fitted, settings: Settings, prior: float) -> None:
        super().__init__(fitted.problem, settings, prior)
        self.fitted = fitted
        self._average: np.ndarray | None = None

    def build_network(self) -> Network:
        network = Network("mlp", self.problem.features.shape[1], _WIDTH, 1, self.settings.seed)
        for weight in (p for p in network.layers[0].parameters() if p.dim() == 2):
            weight.data *= (6 * weight.shape[1] / sum(weight.shape)) ** 0.5  # to Glorot's scale
        return network

    def forward(self) -> Pass:
        return PropagatedPass(self)

    def risk(self, logits: Tensor) -> Risk:
        problem = self.problem
        known, others = rows(logits, problem.positive), rows(logits, problem.unlabelled)
        return pu_risk(known, others, self.prior, labelled_share=problem.labelled_share)

    def answer(self, current: Pass, epoch: int) -> np.ndarray:
        latest = current.logits.numpy()
        before = latest if self._average is None else self._average
        self._average = self.memory * before + (1 - self.memory) * latest
        return self._average


class Recommended(Propagated):
    _teacher: np.ndarray

    def answer(self, current: Pass, epoch: int) -> np.ndarray:
        self._teacher = self._cut_at_prior(super().answer(current, epoch))
        bonus = self.fitted.pagerank_bonus
        return self._teacher if bonus is None else self._cut_at_prior(self._teacher + bonus)

    def _cut_at_prior(self, logits: np.ndarray) -> np.ndarray:
        """Shifted so that a share π of all nodes lies above zero."""
        return logits - np.float32(np.quantile(logits, 1 - self.prior))

    def step(self, current: Pass, epoch: int) -> Step:
        problem, logits = self.problem, current.training_logits()
        risk = self.risk(logits)
        loss = risk.non_negative_step
        if epoch > _WARM_UP_EPOCHS:
            targets = torch.sigmoid(torch.from_numpy(self._teacher) / _TEMPERATURE)
            targets[problem.positive] = 1
            loss = loss + F.binary_cross_entropy_with_logits(logits, targets)
            loss = loss + _POSITIVE_WEIGHT * F.softplus(-rows(logits, problem.positive)).mean()
        return Step(loss, risk.non_negative, terms_of(risk))
