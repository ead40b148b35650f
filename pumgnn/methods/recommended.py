"""``recommended``: a panel of scorers, blended by their held-out merit."""

import numpy as np

from pumgnn.config.settings import Settings
from pumgnn.learning.learner import Learner
from pumgnn.methods.panel.blend import Voice
from pumgnn.methods.panel.hearing import Panel
from pumgnn.methods.panel.network import Weights
from pumgnn.methods.panel.table import Table
from pumgnn.methods.preparation import Brief, Preparing
from pumgnn.methods.probe import Probe
from pumgnn.methods.self_taught import SelfTaught
from pumgnn.nn.passes import Pass

_OF_THE_LAST_NETWORK = 0.75  # of the network's weight. Its folds, which earned it, keep the rest


def prepare(brief: Brief) -> Preparing:
    panel = yield from brief.panel()
    prior = yield from brief.prior()
    return Recommended(panel, brief.settings, prior)


class Blended(Learner):
    """A learner whose answer is the sum of some voices."""

    table: Table

    def voices(self) -> list[Voice]:
        raise NotImplementedError

    def blend(self) -> np.ndarray:
        return self.cut_at_prior(np.sum([voice.logits for voice in self.voices()], axis=0))


class Recommended(Blended, SelfTaught):
    """The epochs train one more network, on every label. The other voices are settled by then."""

    def __init__(self, panel: Panel, settings: Settings, prior: float) -> None:
        problem = panel.table.problem
        SelfTaught.__init__(self, Probe(problem, panel.restart), settings, prior)
        self.panel, self.table, weights = panel, panel.table, panel.weights.copy()
        self._weight = _OF_THE_LAST_NETWORK * weights[0]
        weights[0] -= self._weight
        self._settled = [
            Voice(weight, member.models, member.scores, problem.unlabelled)
            for weight, member in zip(weights, panel.members, strict=True)
        ]

    def voices(self) -> list[Voice]:
        network = Weights.of(self, self.table)
        scores = network.scores(self.table) if self.average is None else self.average
        return [Voice(self._weight, [network], scores, self.problem.unlabelled), *self._settled]

    def answer(self, current: Pass) -> np.ndarray:
        return self.blend()
