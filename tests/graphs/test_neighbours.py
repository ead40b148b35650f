import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from pumgnn.graphs.neighbours import approximately_nearest


@pytest.mark.parametrize("kind", [np.asarray, sp.csr_array])
def test_the_approximate_search_finds_nearly_all_of_the_nearest(kind):
    points = make_blobs(2500, 12, centers=5, random_state=0)[0]
    exact = NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)
    found = approximately_nearest(kind(points), 10)
    assert (found[:, :, None] == exact[:, None, :]).any(axis=1).mean() > 0.9


def test_equal_rows_get_other_nodes_each_once():
    found = approximately_nearest(sp.csr_array((1700, 8)), 10)
    assert all(len({node, *others}) == 11 for node, others in enumerate(found.tolist()))
