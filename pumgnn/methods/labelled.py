"""Methods that take U for negative.

That is the naive mistake on a PU task. It is full supervision when P holds every training positive,
which is the task that the supervised baselines are given.
"""

from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from pumgnn.graphs.graph import edge_list, undirected
from pumgnn.methods.base import Learner, Step
from pumgnn.mixup import rows
from pumgnn.nn.network import Pass
from pumgnn.nn.sparse import Input, Links


class CrossEntropy(Learner):
    """``naive-X`` and ``pn-X``."""

    @cached_property
    def nodes(self) -> np.ndarray:
        return np.concatenate([self.problem.positive, self.problem.unlabelled])

    @cached_property
    def targets(self) -> Tensor:
        return (torch.arange(len(self.nodes)) < len(self.problem.positive)).float()

    def step(self, current: Pass, epoch: int) -> Step:
        return Step(self.cross_entropy(current.training_logits()))

    def cross_entropy(self, logits: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(rows(logits, self.nodes), self.targets)


class DropEdge(CrossEntropy):
    """Rong et al. 2020: train on a fresh random part of the edges, and evaluate on all."""

    kept_share = 0.8

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        return edge_list(self.problem.adjacency)

    def thinned_links(self) -> Links:
        sources, targets = self.edges
        kept = self.rng.random(len(sources)) < self.kept_share
        return Links(undirected(sources[kept], targets[kept], self.problem.adjacency.shape[0]))

    def step(self, current: Pass, epoch: int) -> Step:
        return super().step(Pass(self.network, self.features, self.thinned_links()), epoch)


_P_REG_WEIGHTS = {"cora": 0.5, "citeseer": 0.4, "pubmed": 0.2}
_P_REG_ELSEWHERE = 0.4


class PReg(CrossEntropy):
    """Yang et al. 2021: add μ times the cross-entropy of softmax(ÂZ) against softmax(Z)."""

    def penalty(self, logits: Tensor) -> Tensor:
        averaged = self.links.mean @ logits
        return (F.softplus(averaged) - torch.sigmoid(logits) * averaged).mean()

    def step(self, current: Pass, epoch: int) -> Step:
        logits = current.training_logits()
        weight = _P_REG_WEIGHTS.get(self.settings.dataset, _P_REG_ELSEWHERE)
        return Step(self.cross_entropy(logits) + weight * self.penalty(logits))


class MixupConv(CrossEntropy):
    """Wang et al. 2021: a pair's mixed state passes through both nodes' neighbourhoods."""

    alpha = 4.0

    def step(self, current: Pass, epoch: int) -> Step:
        pairing = self.rng.permutation(len(self.nodes))
        weight = float(self.rng.beta(self.alpha, self.alpha))
        logits = self.mixed_logits(self.nodes, self.nodes[pairing], weight)
        targets = torch.lerp(rows(self.targets, pairing), self.targets, weight)
        return Step(F.binary_cross_entropy_with_logits(logits, targets))

    @cached_property
    def own_share(self) -> Tensor:
        return torch.from_numpy(self.links.normalised.matrix.diagonal()).unsqueeze(1)

    def mixed_logits(self, first: np.ndarray, second: np.ndarray, weight: float) -> Tensor:
        plain: Input = self.features
        mixed: Tensor | None = None
        for layer in self.network.layers:
            conv = layer.get_submodule("reference")
            matrix, bias = conv.get_parameter("lin.weight").T, conv.get_parameter("bias")
            sent = plain @ matrix
            if mixed is None:
                own = torch.lerp(rows(sent, second), rows(sent, first), weight)
            else:
                own = mixed @ matrix
            everyone = self.links.normalised @ sent + bias
            from_neighbours = everyone - self.own_share * sent
            one, other = (
                rows(from_neighbours, nodes) + rows(self.own_share, nodes) * own
                for nodes in (first, second)
            )
            if layer is self.network.layers[-1]:
                break
            plain = self.network.dropout(everyone.relu())
            mixed = self.network.dropout(torch.lerp(other.relu(), one.relu(), weight))
        return self.network.head(torch.lerp(other, one, weight)).squeeze(1)
