"""From a method's row to its learner, through whatever work comes first."""

import pkgutil
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from pumgnn.config.methods import PANEL, Method
from pumgnn.config.settings import Settings
from pumgnn.graphs.problem import Problem
from pumgnn.learning.learner import Learner
from pumgnn.methods.panel import prior as from_panel
from pumgnn.methods.panel.hearing import FOLDS, Heard, Panel, convene, hear, table_of
from pumgnn.methods.panel.scorers import Scorer
from pumgnn.methods.panel.table import Table
from pumgnn.methods.prior import estimate_prior
from pumgnn.methods.probe import Folds, Probe, probe_graph
from pumgnn.results.records import UNKNOWN, Prior, Status

Preparing: TypeAlias = Generator[Status | Prior, None, Learner]


@dataclass
class Brief:
    """All that a learner is made from. Of the truth, it holds only the prior."""

    problem: Problem
    settings: Settings
    method: Method
    true_prior: float | None
    _panel: Panel | None = field(default=None, init=False)

    @cached_property
    def probe(self) -> Probe:
        return probe_graph(self.problem, self.settings.seed)

    def panel(self) -> Generator[Status, None, Panel]:
        """It is convened once, however often it is asked for."""
        if self._panel is None:
            self._panel = yield from convene(self.problem, self.settings.seed)
        return self._panel

    def hearing_of(self, scorer: Scorer) -> Generator[Status, None, tuple[Table, Heard]]:
        if self._panel:
            return self._panel.table, self._panel.member(scorer)
        table, seed = (yield from table_of(self.problem)), self.settings.seed
        return table, (yield from hear(scorer, table, Folds(self.problem, FOLDS, seed), seed))

    def estimate(self) -> Generator[Status, None, Prior]:
        """By the panel, but for the methods whose stored results rest on the network's estimate."""
        by_panel = self.method.estimates_by == PANEL
        if by_panel or (self.method.estimates_by is None and self.true_prior is None):
            prior = from_panel.estimate((yield from self.panel()), self.settings.seed)
            if prior.source != UNKNOWN or self.true_prior is None:
                return prior
            # A dataset's nodes must be called all the same, and most of them may be positive.
            guess = (yield from self._by_the_network()).value
            said = f"{prior.warning} Training goes by a rough guess of {guess:.0%}."
            return replace(prior, value=guess, high=max(prior.high or 0, guess), warning=said)
        return (yield from self._by_the_network())

    def _by_the_network(self) -> Generator[Status, None, Prior]:
        yield Status("Estimating the prior")
        return estimate_prior(self.probe, self.settings.seed)

    def prior(self) -> Generator[Status | Prior, None, float]:
        """Announces and returns the prior that was asked for, estimated if none is true."""
        asked = self.settings.prior
        if isinstance(asked, float):
            self.problem.check_prior(asked)
            prior = Prior(asked, "assumed")
        elif asked == "true" and self.true_prior is not None:
            prior = Prior(self.true_prior, "true")
        elif self.method.needs_prior:
            prior = yield from self.estimate()
        else:  # what taking U for negative amounts to
            prior = Prior(self.problem.labelled_share, "assumed")
        yield prior
        return prior.value


def prepare(brief: Brief) -> Preparing:
    make = pkgutil.resolve_name(f"pumgnn.methods.{brief.method.learner}")
    if not isinstance(make, type):
        return (yield from make(brief))
    prior = yield from brief.prior()
    return make(brief.problem, brief.settings, prior, brief.method)
