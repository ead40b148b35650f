"""PU risks as named terms (Eq. 8 to 12, and nnPU)."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from pumgnn.errors import PumgnnError

Loss = Callable[[Tensor, Tensor], Tensor]


def saturating_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Eq. 12 as the thesis computes it: a sigmoid, then BCELoss.

    Near a logit of 17 the sigmoid rounds to 1, the gradient dies and the loss is capped at 100.
    That accident is all that bounds Eq. 10 from below.
    """
    return F.binary_cross_entropy(torch.sigmoid(logits), targets, reduction="none")


def logistic_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets, reduction="none")


def sigmoid_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return targets * torch.sigmoid(-logits) + (1 - targets) * torch.sigmoid(logits)


LOSSES: dict[str, Loss] = {
    "logistic": logistic_loss,
    "saturating": saturating_loss,
    "sigmoid": sigmoid_loss,
}


def mean(values: Tensor) -> Tensor:
    """An empty set adds nothing to a risk."""
    return values.mean() if len(values) else values.sum()


@dataclass(frozen=True)
class Risk:
    """The terms of Eq. 11, kept apart so that each can be plotted."""

    positive: Tensor  # π·R_p⁺
    partially_positive: Tensor  # R_pp^λ
    unlabelled: Tensor  # (1 − w)·R_u⁻
    correction: Tensor  # (π − w)·R_p⁻

    @property
    def negative(self) -> Tensor:
        """Estimates the risk on negatives (Eq. 9). Below zero, the model is memorising P."""
        return self.unlabelled - self.correction

    @property
    def unbiased(self) -> Tensor:
        """Eq. 10, or Eq. 11 with a pool."""
        return self.positive + self.partially_positive + self.negative

    @property
    def non_negative(self) -> Tensor:
        """Kiryo et al.'s risk: the one to report."""
        return self.positive + self.partially_positive + self.negative.clamp(min=0)

    @property
    def non_negative_step(self) -> Tensor:
        """The one to minimise: once the negative part is below zero, only push it back up."""
        negative = self.negative
        return -negative if negative < 0 else self.positive + self.partially_positive + negative


def pu_risk(
    positive: Tensor,
    unlabelled: Tensor,
    prior: float,
    *,
    labelled_share: float = 0.0,
    loss: str = "logistic",
    pool: Tensor | None = None,
    pool_targets: Tensor | None = None,
) -> Risk:
    """The PU risk of the logits of P and of U.

    Args:
        positive, unlabelled: one logit a node.
        prior: π, the share of positives in P and U together.
        labelled_share: w = |P| / (|P| + |U|) for the censoring correction; 0 gives Eq. 10.
        loss: "logistic", "saturating" (the thesis's) or "sigmoid".
        pool, pool_targets: the logits and soft labels of the pool's mixes, for Eq. 11.
    """
    if loss not in LOSSES:
        raise PumgnnError(f"loss cannot be {loss!r}: choose from {', '.join(LOSSES)}.")
    if not 0 <= labelled_share <= prior + 1e-9 <= 1 + 1e-9:
        raise PumgnnError(f"The prior {prior:g} must lie between w = {labelled_share:g} and 1.")
    measure = LOSSES[loss]
    if pool is None and pool_targets is None:
        partial = positive.new_zeros(())
    elif pool is None or pool_targets is None:
        raise PumgnnError("Give pool and pool_targets together.")
    else:
        partial = mean(measure(pool, pool_targets.view_as(pool)))
    return Risk(
        positive=prior * mean(measure(positive, torch.ones_like(positive))),
        partially_positive=partial,
        unlabelled=(1 - labelled_share) * mean(measure(unlabelled, torch.zeros_like(unlabelled))),
        correction=(prior - labelled_share) * mean(measure(positive, torch.zeros_like(positive))),
    )
