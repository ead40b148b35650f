"""Learning from positive and unlabelled nodes with graph neural networks.

The names in ``__all__`` are the public interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pumgnn.errors import PumgnnError
from pumgnn.settings import Settings
from pumgnn.version import VERSION as __version__

if TYPE_CHECKING:
    from pumgnn.estimator import PUNodeClassifier
    from pumgnn.mixup import pool_mixup
    from pumgnn.risks import pu_risk
    from pumgnn.training import train

__all__ = [
    "PUNodeClassifier",
    "PumgnnError",
    "Settings",
    "__version__",
    "pool_mixup",
    "pu_risk",
    "train",
]

# These need torch, which takes seconds to import and which the app's server never loads.
_LAZY = {
    "PUNodeClassifier": "estimator",
    "pool_mixup": "mixup",
    "pu_risk": "risks",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"pumgnn.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'pumgnn' has no attribute {name!r}")
