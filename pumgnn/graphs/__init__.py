"""Where a graph comes from."""

from functools import cache

from pumgnn.errors import PumgnnError
from pumgnn.graphs import builtin, planetoid
from pumgnn.graphs.graph import Graph


def is_available(name: str) -> bool:
    """Whether the dataset loads without the network."""
    return name in builtin.BUILDERS or planetoid.find(name) is not None


@cache
def load(name: str) -> Graph:
    """A named dataset. A Planetoid set that is not on disk is downloaded first."""
    if name in builtin.BUILDERS:
        return builtin.BUILDERS[name]()
    if name in planetoid.FOLDERS:
        return planetoid.read(name, planetoid.find(name) or planetoid.download(name))
    raise PumgnnError(f"The dataset {name!r} needs its tables: give --nodes and --edges.")
