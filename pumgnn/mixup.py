"""The candidate pool and Mixup's partners (Eq. 3 to 6)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pumgnn.errors import PumgnnError
from pumgnn.similarity import most_similar


@dataclass(frozen=True)
class Mixed:
    """One epoch's training set."""

    positive: Tensor  # each node of P, mixed with another of P
    unlabelled: Tensor  # each node of U outside the pool, mixed with another of U
    pool: Tensor  # each pool member, mixed with a positive
    pool_targets: Tensor  # λ′: the positive's weight in that mix, and so its soft label
    members: np.ndarray  # the pool's nodes
    partners: np.ndarray  # the positive that each was mixed with


def pool_size(n_positive: int, share: float) -> int:
    """k = ⌈share·|P|⌉. Rounding first keeps 0.1 × 30 from becoming 4."""
    return math.ceil(round(share * n_positive, 9))


def mix(values: Tensor, first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> Tensor:
    """Eq. 3: λ·values[first] + (1 − λ)·values[second], with one λ a pair."""
    weight = torch.from_numpy(weights).to(values).view(-1, *[1] * (values.dim() - 1))
    return torch.lerp(rows(values, second), rows(values, first), weight)


def rows(values: Tensor, nodes: np.ndarray) -> Tensor:
    return values.index_select(0, torch.from_numpy(nodes).to(values.device))


def mix_sets(
    values: Tensor,
    positive: np.ndarray,
    unlabelled: np.ndarray,
    pool_rows: np.ndarray,
    alpha: float,
    rng: np.random.Generator,
) -> Mixed:
    """Eq. 6, for a pool given as positions in ``unlabelled``."""

    def draw(nodes: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return among[rng.integers(len(among), size=len(nodes))], rng.beta(alpha, alpha, len(nodes))

    members, rest = unlabelled[pool_rows], np.delete(unlabelled, pool_rows)
    partners, weights = draw(members, positive)
    weights = np.maximum(weights, 1 - weights)
    return Mixed(
        positive=mix(values, positive, *draw(positive, positive)),
        unlabelled=mix(values, rest, *draw(rest, unlabelled)),
        pool=mix(values, partners, members, weights),
        pool_targets=torch.from_numpy(weights).to(values),
        members=members,
        partners=partners,
    )


def pool_mixup(
    values: Tensor,
    embedding: Tensor,
    positive: Tensor,
    unlabelled: Tensor,
    *,
    rng: np.random.Generator,
    alpha: float = 4.0,
    pool_share: float = 0.1,
) -> Mixed:
    """PUM's step: choose the pool by cosine similarity, then mix.

    Args:
        values: what to mix, one row a node: embeddings or, under a linear head, logits.
        embedding: nodes × width, for the cosine. Best taken without dropout.
        positive, unlabelled: P and U, as node numbers or boolean masks.
        rng: the source of the partners and of λ ~ Beta(alpha, alpha).
        pool_share: the pool's size as a share of P.
    """
    known, others = _node_numbers(positive), _node_numbers(unlabelled)
    if not len(known) or not len(others):
        raise PumgnnError("pool_mixup needs at least one positive and one unlabelled node.")
    embedding = embedding.detach().float().cpu()
    k = pool_size(len(known), pool_share)
    pool_rows = most_similar(rows(embedding, others), rows(embedding, known), k)
    return mix_sets(values, known, others, pool_rows, alpha, rng)


def _node_numbers(nodes: Any) -> np.ndarray:
    array = torch.as_tensor(nodes).cpu().numpy()
    return np.flatnonzero(array) if array.dtype == bool else array.astype(np.int64)
