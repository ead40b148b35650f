"""Edges from features: each node is linked to its nearest."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from pumgnn.graphs.matrices import Features, undirected


def nearest_neighbour_graph(
    features: Features, k: int = 10, checkpoint: Callable[[], object] = lambda: None
) -> sp.csr_array:
    from sklearn.neighbors import NearestNeighbors

    n_nodes = features.shape[0]
    k = min(k, max(1, n_nodes // 10))
    nearest = NearestNeighbors(n_neighbors=k).fit(features).kneighbors(return_distance=False)
    return undirected(np.repeat(np.arange(n_nodes), k), nearest.ravel(), n_nodes)
