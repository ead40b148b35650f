"""Cosine similarity to the nearest positive (Eq. 5), without ever holding the U × P matrix."""

import numpy as np
import torch
from torch import Tensor

_BLOCK_ROWS = 256
_BLOCK_CELLS = 1 << 21
_ROUNDING = 1e-5  # how far a float32 cosine may be off


def _unit(rows: Tensor) -> Tensor:
    """As ``F.normalize``, whose checks take longer than its arithmetic here."""
    return rows / torch.linalg.vector_norm(rows, dim=1, keepdim=True).clamp_min_(1e-12)


@torch.inference_mode()
def nearest(queries: Tensor, positives: Tensor) -> tuple[np.ndarray, np.ndarray]:
    """For each query, its highest cosine to a positive, and that positive's row."""
    columns = _unit(positives).T
    similarity, row = np.empty(len(queries), np.float32), np.empty(len(queries), np.int64)
    step = max(1, _BLOCK_CELLS // len(positives))
    for start in range(0, len(queries), step):
        block = (_unit(queries[start : start + step]) @ columns).numpy()
        best = block.argmax(axis=1)
        row[start : start + step] = best
        similarity[start : start + step] = block[np.arange(len(block)), best]
    return similarity, row


@torch.inference_mode()
def most_similar(queries: Tensor, positives: Tensor, k: int) -> np.ndarray:
    """The rows of the k queries with the highest cosine to any positive, best first.

    Exact, yet it skips most pairs. Two unit vectors are at least as far apart as their distances
    from a fixed point differ, so with both sides sorted by that distance, a block of queries needs
    only the window of positives that could beat the k-th best cosine so far.
    """
    k = min(k, len(queries))
    if k == 0:
        return np.empty(0, np.int64)
    queries, positives = _unit(queries), _unit(positives)
    centre = positives.mean(0)
    queries, query_distance, query_order = _sorted_by_distance(queries, centre)
    positives, positive_distance, _ = _sorted_by_distance(positives, centre)

    best = np.full(len(query_order), -np.inf, np.float32)
    reach, columns = np.inf, positives.T
    step = max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // len(positive_distance)))
    for start in range(0, len(best), step):
        stop = min(start + step, len(best))
        window = (query_distance[start] - reach, query_distance[stop - 1] + reach)
        low, high = np.searchsorted(positive_distance, window)
        if low == high:
            continue
        best[start:stop] = (queries[start:stop] @ columns[:, low:high]).amax(1).numpy()
        if stop >= k:
            kth = float(np.partition(best[:stop], -k)[-k])
            reach = max(2 - 2 * kth + _ROUNDING, _ROUNDING) ** 0.5
    top = np.argpartition(-best, k - 1)[:k]
    return query_order[top[np.argsort(-best[top], kind="stable")]]


def _sorted_by_distance(rows: Tensor, centre: Tensor) -> tuple[Tensor, np.ndarray, np.ndarray]:
    distance = torch.linalg.vector_norm(rows - centre, dim=1).numpy()
    order = distance.argsort()
    return rows.index_select(0, torch.from_numpy(order)), distance[order], order
