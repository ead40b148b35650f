"""From a method's name to its learner, through whatever stages come first."""

from collections.abc import Generator
from functools import cache

from pumgnn.methods import grab
from pumgnn.methods.base import Learner
from pumgnn.methods.dist_pu import DistPU
from pumgnn.methods.labelled import CrossEntropy, DropEdge, MixupConv, PReg
from pumgnn.methods.pu import NonNegativePU, UnbiasedPU
from pumgnn.methods.recommended import Recommended
from pumgnn.prior import estimate_prior
from pumgnn.probe import fit_to_graph
from pumgnn.records import Prior, Stage
from pumgnn.settings import Settings, method_of
from pumgnn.task import Problem

_LEARNERS: dict[str, type[Learner]] = {
    "pu": UnbiasedPU,
    "nnpu": NonNegativePU,
    "dist-pu": DistPU,
    "labels": CrossEntropy,
    "dropedge": DropEdge,
    "p-reg": PReg,
    "mixup-conv": MixupConv,
}


def prepare(
    problem: Problem, settings: Settings, true_prior: float | None
) -> Generator[Stage | Prior, None, Learner]:
    """Yields the stages and the prior, estimated if none is true, and returns the learner."""
    method = method_of(settings)
    if method.objective == "grab":
        return (yield from grab.best_round(problem, settings))
    fitted = cache(lambda: fit_to_graph(problem, settings.seed))
    if isinstance(settings.prior, float):
        problem.check_prior(settings.prior)
        prior = Prior(settings.prior, "assumed")
    elif settings.prior == "true" and true_prior is not None:
        prior = Prior(true_prior, "true")
    elif method.needs_prior:
        yield Stage("Estimating the prior")
        prior = estimate_prior(fitted(), settings.seed)
    else:
        prior = Prior(problem.labelled_share, "assumed")  # what taking U for negative amounts to
    yield prior
    if method.objective == "recommended":
        return Recommended(fitted(), settings, prior.value)
    return _LEARNERS[method.objective](problem, settings, prior.value)
