"""The thesis's methods and their non-negative relatives."""

from dataclasses import replace

import numpy as np
import torch

from pumgnn.methods.base import Learner, Step
from pumgnn.mixup import Mixed, mix_sets, pool_size, rows
from pumgnn.nn.network import Pass
from pumgnn.records import Pool
from pumgnn.risks import LOSSES, Risk, mean, pu_risk
from pumgnn.similarity import most_similar, nearest


def terms_of(risk: Risk) -> dict[str, float]:
    return {name: term.item() for name, term in vars(risk).items()}


class UnbiasedPU(Learner):
    """``pu-X``, ``pu-X-m`` and ``pum-X``: Eq. 10 and 11."""

    loss = "saturating"
    always_corrected = False

    def step(self, current: Pass, epoch: int) -> Step:
        risk, pool = self._risk(current)
        return Step(risk.unbiased, terms=terms_of(risk), pool=pool)

    def _risk(self, current: Pass) -> tuple[Risk, Pool | None]:
        positive, unlabelled = self.problem.positive, self.problem.unlabelled
        corrected = self.always_corrected or self.settings.correction
        share = self.problem.labelled_share if corrected else 0.0

        def risk_of(known: torch.Tensor, others: torch.Tensor) -> Risk:
            return pu_risk(known, others, self.prior, labelled_share=share, loss=self.loss)

        logits = current.training_logits()
        if not self.method.mixup:
            return risk_of(rows(logits, positive), rows(logits, unlabelled)), None
        # The head is linear, so mixing logits is mixing embeddings.
        pool_rows = self._choose_pool(current)
        mixed = mix_sets(logits, positive, unlabelled, pool_rows, self.settings.alpha, self.rng)
        risk = risk_of(mixed.positive, mixed.unlabelled)
        if not len(pool_rows):
            return risk, None
        return replace(risk, partially_positive=self._pool_loss(mixed)), self._record(
            current, mixed
        )

    def _choose_pool(self, current: Pass) -> np.ndarray:
        """The pool's positions in U."""
        positive, unlabelled = self.problem.positive, self.problem.unlabelled
        k = self.settings.pool_nodes or pool_size(len(positive), self.settings.pool_share)
        k = min(k, len(unlabelled))
        if self.method.pool is None or k == 0:
            return np.empty(0, np.int64)
        if self.method.pool == "random":
            return self.rng.choice(len(unlabelled), k, replace=False)
        if self.method.pool == "logit":
            # The cosine of two single logits is 1 when their signs agree; chance breaks the ties.
            signs = current.logits.numpy() > 0
            agrees = np.isin(signs[unlabelled], signs[positive])
            return np.argsort(self.rng.random(len(unlabelled)) - agrees)[:k]
        embedding = current.embedding
        return most_similar(rows(embedding, unlabelled), rows(embedding, positive), k)

    def _pool_loss(self, mixed: Mixed) -> torch.Tensor:
        measure = LOSSES[self.loss]
        if self.method.weighted_pool_loss:
            return mean(mixed.pool_targets * measure(mixed.pool, torch.ones_like(mixed.pool)))
        return mean(measure(mixed.pool, mixed.pool_targets))

    def _record(self, current: Pass, mixed: Mixed) -> Pool:
        positive, embedding = self.problem.positive, current.embedding
        similarity, closest = nearest(rows(embedding, mixed.members), rows(embedding, positive))
        return Pool(
            members=mixed.members.astype(np.int32),
            similarity=similarity,
            nearest=positive[closest].astype(np.int32),
            partners=mixed.partners.astype(np.int32),
            weights=mixed.pool_targets.numpy(),
            mixed_logits=mixed.pool.detach().numpy(),
        )


class NonNegativePU(UnbiasedPU):
    """``nnpu-X`` and ``nnpum-X`` (Kiryo et al. 2017)."""

    loss = "logistic"
    always_corrected = True

    def step(self, current: Pass, epoch: int) -> Step:
        risk, pool = self._risk(current)
        return Step(risk.non_negative_step, risk.non_negative, terms_of(risk), pool)
