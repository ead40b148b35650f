"""Rank every node of a user's graph, and check the ranking on positives that were held out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from scipy.special import expit

from pumgnn.errors import PumgnnError
from pumgnn.graphs.graph import Graph
from pumgnn.loop import Progress, fit, repeatable_arithmetic
from pumgnn.methods.table import prepare
from pumgnn.probe import pagerank_per_degree
from pumgnn.ranked import Check, Ranking
from pumgnn.records import Prior, Stage
from pumgnn.settings import Settings, effective, method_of
from pumgnn.similarity import nearest
from pumgnn.task import Problem, Stream, problem_with

_FEWEST_TO_HOLD_OUT = 6
_FOLDS = 3
_ONE_FOLD_FROM = 300  # positives: by then a third of them is sample enough
_TOP_SHARE_RANGE = (0.05, 0.3)


class Fit:
    """Training on all nodes, with no split. Iterate over it for progress, then read the outcome."""

    prior: Prior
    last: Progress

    def __init__(
        self, problem: Problem, settings: Settings, known_prior: float | None = None
    ) -> None:
        if method_of(settings).supervised:
            raise PumgnnError(f"{settings.method} needs known negatives. Choose a PU method.")
        self._problem, self._settings, self._known_prior = problem, effective(settings), known_prior

    def __iter__(self) -> Iterator[Stage]:
        for record in self._records():
            if isinstance(record, Prior):
                self.prior = record
            else:
                yield record

    def _records(self) -> Iterator[Stage | Prior]:
        learner = yield from prepare(self._problem, self._settings, self._known_prior)
        for progress in fit(learner):
            self.last = progress
            if progress.epoch % 10 == 1:
                yield Stage("Training", progress.epoch / self._settings.epochs)


def rank(graph: Graph, settings: Settings) -> Iterator[Stage | Ranking]:
    """Yields progress, and last the ranking."""
    assert graph.marked is not None
    problem = problem_with(graph, graph.marked)
    folds = _held_out_folds(problem, settings.seed)
    runs = 1 + len(folds)
    model = Fit(problem, settings)
    yield from (Stage(stage.label, stage.share / runs) for stage in model)
    table, prior = _table(graph, problem, model.last), model.prior

    warnings = [prior.warning] if prior.warning else []
    top_share = float(np.clip(problem.share_within_unlabelled(prior.value), *_TOP_SHARE_RANGE))
    by_model = by_pagerank = 0
    for part, held in enumerate(folds, 1):
        known = graph.marked.copy()
        known[held] = False
        reduced = problem_with(graph, known)
        model = Fit(reduced, replace(settings, prior="true"), prior.value)
        for stage in model:
            yield Stage("Checking on held-out positives", (part + stage.share) / runs)
        pagerank = pagerank_per_degree(graph.adjacency, known[:, None].astype(np.float32))[:, 0]
        by_model += _near_top(model.last.logits, held, reduced, top_share)
        by_pagerank += _near_top(pagerank, held, reduced, top_share)
    if not folds:
        warnings.append(
            f"Holding some out takes {_FEWEST_TO_HOLD_OUT} known positives, "
            f"so this ranking is unchecked."
        )
    check = Check(sum(map(len, folds)), top_share, by_model, by_pagerank) if folds else None
    yield Ranking(table, prior, check, warnings)


def _held_out_folds(problem: Problem, seed: int) -> list[np.ndarray]:
    count = len(problem.positive)
    folds = np.array_split(Stream.HOLD_OUT.generator(seed).permutation(problem.positive), _FOLDS)
    return [] if count < _FEWEST_TO_HOLD_OUT else folds if count < _ONE_FOLD_FROM else folds[:1]


def _near_top(scores: np.ndarray, held: np.ndarray, problem: Problem, share: float) -> int:
    return int((scores[held] > np.quantile(scores[problem.unlabelled], 1 - share)).sum())


def _table(graph: Graph, problem: Problem, last: Progress) -> pd.DataFrame:
    """A known positive's most similar known positive is itself."""
    embedding = torch.from_numpy(last.embedding())
    embedding = embedding - embedding.mean(0)  # or what all nodes share would dominate the cosine
    with repeatable_arithmetic():
        closest = problem.positive[nearest(embedding, embedding[problem.positive])[1]]
    closest[problem.positive] = problem.positive
    order = np.argsort(-last.logits, kind="stable")
    ids = np.array([graph.node_id(node) for node in range(graph.n_nodes)], dtype=object)
    return pd.DataFrame(
        {
            "id": ids[order],
            "score": expit(last.logits[order].astype(float)).round(8),
            "rank": np.arange(1, len(order) + 1),
            "known_positive": np.isin(order, problem.positive).astype(int),
            "predicted": (last.logits[order] > 0).astype(int),
            "most_similar_positive": ids[closest[order]],
        }
    )
