"""GRAB (Yoo et al. 2021): belief propagation and training take turns, and no prior is needed."""

from collections.abc import Generator

import numpy as np
import scipy.sparse as sp
import torch
from scipy.special import expit, logit
from torch import Tensor

from pumgnn.graphs.graph import edge_list
from pumgnn.loop import fit_quietly
from pumgnn.methods.base import Learner, Step
from pumgnn.mixup import rows
from pumgnn.nn.network import Pass
from pumgnn.records import Prior, Stage
from pumgnn.risks import sigmoid_loss
from pumgnn.settings import Settings
from pumgnn.task import Problem

_ROUNDS = 10
_EDGE_POTENTIAL = 0.9
_SWEEPS = 10


def beliefs(adjacency: sp.csr_array, potentials: np.ndarray) -> np.ndarray:
    """Loopy belief propagation: each node's chance of being positive. Messages are log-odds."""
    ends = edge_list(adjacency)
    sources, targets = np.concatenate(ends), np.concatenate(ends[::-1])
    own = logit(np.clip(potentials, 1e-12, 1 - 1e-12))
    messages, total = np.zeros(len(sources)), own
    for _ in range(_SWEEPS):
        # Half a turn of the array lines each message up with the one that came the other way.
        sent = expit(total[sources] - np.roll(messages, len(ends[0])))
        messages = logit(_EDGE_POTENTIAL * sent + (1 - _EDGE_POTENTIAL) * (1 - sent))
        total = own + np.bincount(targets, messages, len(own))
    return np.asarray(expit(total))


class Round(Learner):
    """One round's GCN, trained against fixed beliefs about U."""

    def __init__(self, problem: Problem, settings: Settings, beliefs: np.ndarray) -> None:
        super().__init__(problem, settings, prior=float("nan"))
        self.beliefs = torch.from_numpy(beliefs.astype(np.float32))

    def risk(self, logits: Tensor) -> Tensor:
        positive = torch.sigmoid(-rows(logits, self.problem.positive)).mean()
        return positive + sigmoid_loss(rows(logits, self.problem.unlabelled), self.beliefs).mean()

    def step(self, current: Pass, epoch: int) -> Step:
        return Step(self.risk(current.training_logits()))


def best_round(problem: Problem, settings: Settings) -> Generator[Stage | Prior, None, Learner]:
    """Run rounds until the risk stops falling. Returns the best, untrained, to be run on show."""
    current = best = np.zeros(len(problem.unlabelled))
    lowest, best_share = np.inf, 0.0
    for number in range(1, _ROUNDS + 1):
        yield Stage(f"GRAB, round {number}")
        learner = Round(problem, settings, current)
        logits = fit_quietly(learner)
        risk = learner.risk(torch.from_numpy(logits)).item()
        if risk >= lowest:
            break
        predicted = problem.unlabelled[logits[problem.unlabelled] > 0]
        share = len(predicted) / len(problem.unlabelled)
        lowest, best, best_share = risk, current, share
        potentials = np.full(len(logits), share)
        potentials[predicted] = 1 - share
        potentials[problem.positive] = 1
        current = beliefs(problem.adjacency, potentials)[problem.unlabelled]
    yield Prior(problem.prior_from(best_share), "estimated")
    return Round(problem, settings, best)
