"""Which runs each experiment needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from pumgnn.catalogue import METHODS
from pumgnn.errors import PumgnnError
from pumgnn.settings import Settings, effective

THESIS_DATASETS = ("cora", "citeseer", "pubmed")
PAIR = ("pu-gcn", "pum-gcn")
BACKBONES = ("mlp", "gcn", "gat")
TABLE_RATIOS = (0.9, 0.5, 0.1)
FIGURE_RATIOS = (0.1, 0.3, 0.5, 0.7, 0.9)
SUPERVISED = tuple(name for name, method in METHODS.items() if method.supervised)
DEPTHS = (1, 2, 3, 4, 5, 6)
ALPHAS = (0.2, 0.5, 1.0, 2.0, 4.0, 5.0)
ABLATION = {
    "pu-gcn": "No Mixup",
    "pu-gcn-m": "Mixup alone",
    "pum-gcn-random": "Random pool",
    "pum-gcn": "Cosine pool",
}
POOL_SHARES = (0.02, 0.1, 0.3, 1.0)
LEADERS = (
    *("recommended", "nnpu-gcn", "nnpum-gcn", "dist-pu-gcn"),
    *("grab", "pum-gcn", "pu-gcn", "naive-gcn"),
)
LEADER_RATIOS = (0.01, 0.05, 0.1, 0.3, 0.5, 0.9)
PRIOR_METHODS = ("recommended", "nnpu-gcn")
ASSUMED_PRIORS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7)

# What the author's published code does where it differs from the thesis's text.
AUTHOR_PU: dict[str, Any] = {"method": "pu-sage", "width": 256}
AUTHOR_PUM: dict[str, Any] = {
    "method": "pum-sage-logit",
    "width": 256,
    "alpha": 0.2,
    "pool_nodes": 10,
}


def grid(**choices: Iterable[Any]) -> list[Settings]:
    return [Settings(**dict(zip(choices, row, strict=True))) for row in product(*choices.values())]


def _family(*patterns: str) -> list[str]:
    return [pattern.format(x) for x in BACKBONES for pattern in patterns]


PLANS: dict[str, list[Settings]] = {
    "table-5.2": grid(method=_family("pu-{}", "pu-{}-m", "pum-{}"), ratio=TABLE_RATIOS),
    "table-5.3": grid(method=SUPERVISED) + grid(method=_family("pum-{}"), ratio=(0.7, 0.8, 0.9)),
    "table-5.4": grid(method=_family("pu-{}", "pum-{}"), ratio=TABLE_RATIOS, reversed=[True]),
    "fig-5.1": grid(method=PAIR, ratio=FIGURE_RATIOS),
    "fig-5.2": grid(method=PAIR, ratio=[0.5]),
    "fig-5.3": grid(method=PAIR, ratio=[0.5]),
    "fig-5.4": grid(method=["pum-gcn"], ratio=[0.5], layers=DEPTHS),
    "table-5.5": grid(method=["pum-gcn"], ratio=[0.5], alpha=ALPHAS),
    "ablation": grid(method=ABLATION, ratio=(0.1, 0.5))
    + grid(method=["pum-gcn"], pool_share=POOL_SHARES),
    "variants": grid(
        method=[
            *PAIR,
            "pu-mlp",
            "pum-mlp",
            "pum-gcn-weighted",
            "pum-mlp-weighted",
            "pu-sage",
            "pum-sage",
        ],
        ratio=[0.5],
        reversed=(False, True),
    )
    + [
        Settings(**recipe, ratio=0.5, reversed=flip)
        for recipe in (AUTHOR_PU, AUTHOR_PUM)
        for flip in (False, True)
    ],
    "leaderboard": grid(method=LEADERS, ratio=LEADER_RATIOS)
    + grid(method=["pn-gcn"])
    + grid(method=PRIOR_METHODS, reversed=[True]),
    "prior": grid(method=PRIOR_METHODS, prior=("true", "estimate", *ASSUMED_PRIORS))
    + grid(method=["recommended"], prior=["estimate"], ratio=[0.5]),
}
PLANS_BY_QUESTION = {
    "rq1": ("table-5.2", "table-5.3"),
    "rq2": ("table-5.4",),
    "rq3": ("fig-5.1",),
    "rq4": ("fig-5.2", "fig-5.3"),
    "rq5": ("fig-5.4", "table-5.5"),
}


def expand(names: Sequence[str]) -> list[str]:
    """Research questions as their tables and figures. No name means all."""
    parts = [part for name in names for part in PLANS_BY_QUESTION.get(name.lower(), [name.lower()])]
    for part in parts:
        if part not in PLANS:
            known = ", ".join([*PLANS_BY_QUESTION, *PLANS])
            raise PumgnnError(f"There is no experiment {part!r}. Choose from {known}.")
    return parts or list(PLANS)


def runs_for(
    plan: Sequence[Settings], datasets: Sequence[str], seeds: Iterable[int], **changes: Any
) -> list[Settings]:
    """Each distinct run once, a seed at a time, so that a sweep cut short is still a whole one."""
    runs = (
        effective(replace(settings, dataset=dataset, seed=seed, **changes))
        for seed, dataset, settings in product(seeds, datasets, plan)
    )
    return list(dict.fromkeys(runs))
