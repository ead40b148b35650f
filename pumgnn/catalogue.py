"""Every method's name, its parts and a line on what it does. Imports no torch."""

from dataclasses import dataclass

THESIS = "The thesis"
BEYOND = "Beyond the thesis"
VARIANTS = "Variants of PUM"
SUPERVISED = "Supervised"
GROUPS = (THESIS, BEYOND, VARIANTS, SUPERVISED)


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    group: str
    summary: str
    objective: str
    backbone: str = "gcn"
    mixup: bool = False
    pool: str | None = None  # how the pool is chosen: cosine, random or logit
    weighted_pool_loss: bool = False

    @property
    def supervised(self) -> bool:
        return self.group == SUPERVISED

    @property
    def needs_prior(self) -> bool:
        return self.objective in ("pu", "nnpu", "dist-pu", "recommended")


def _on_backbone(x: str) -> list[Method]:
    big = x.upper()
    variants = THESIS if x != "sage" else VARIANTS
    # fmt: off
    return [
        Method(f"pu-{x}", f"PU-{big}", variants,
               "Allows for the positives hidden among the unlabelled (Eq. 10).", "pu", x),
        Method(f"pum-{x}", f"PUM-{big}", variants,
               "Also blends likely positives with known ones (Eq. 11).", "pu", x, True, "cosine"),
        Method(f"pu-{x}-m", f"PU-{big}-M", variants,
               "Mixup within P and within U, but no pool.", "pu", x, True),
        Method(f"nnpu-{x}", f"nnPU-{big}", BEYOND,
               "Keeps the risk on negatives from falling below zero.", "nnpu", x),
        Method(f"nnpum-{x}", f"nnPUM-{big}", BEYOND,
               "nnPU with the pool and Mixup.", "nnpu", x, True, "cosine"),
        Method(f"dist-pu-{x}", f"Dist-PU-{big}", BEYOND,
               "Makes the mean score of U match its share of positives.", "dist-pu", x),
        Method(f"naive-{x}", f"Naive {big}", BEYOND,
               "Treats every unlabelled node as negative.", "labels", x),
        Method(f"pum-{x}-random", f"PUM-{big}, random pool", VARIANTS,
               "The control: its pool is drawn by chance.", "pu", x, True, "random"),
        Method(f"pum-{x}-weighted", f"PUM-{big}, weighted loss", VARIANTS,
               "Calls each pool mix positive, with weight λ′.", "pu", x, True, "cosine", True),
        Method(f"pum-{x}-logit", f"PUM-{big}, pool by logit", VARIANTS,
               "Takes the cosine on logits, like the author's code.", "pu", x, True, "logit"),
    ]
    # fmt: on


def _all_methods() -> list[Method]:
    # fmt: off
    return [
        Method("recommended", "Recommended", BEYOND,
               "The choice for an unknown graph: nnPU, propagated and averaged.", "recommended"),
        *(method for x in ("gcn", "gat", "mlp", "sage") for method in _on_backbone(x)),
        Method("grab", "GRAB", BEYOND,
               "Needs no prior: belief propagation and training take turns.", "grab"),
        *(Method(f"pn-{x}", f"Supervised {x.upper()}", SUPERVISED,
                 "Sees every training label.", "labels", x) for x in ("gcn", "gat", "mlp", "gin")),
        Method("dropedge", "DropEdge", SUPERVISED,
               "Drops a random fifth of the edges each epoch.", "dropedge"),
        Method("p-reg", "P-reg", SUPERVISED,
               "Pulls each prediction towards its neighbours' mean.", "p-reg"),
        Method("mixup-conv", "Mixup-conv", SUPERVISED,
               "Mixes pairs of nodes inside every layer.", "mixup-conv"),
    ]
    # fmt: on


METHODS = {method.name: method for method in _all_methods()}

DATASETS = {
    "cora": "Cora",
    "citeseer": "CiteSeer",
    "pubmed": "PubMed",
    "synthetic": "Synthetic citations",
    "digits": "Digits",
    "karate": "Karate club",
}

# The dataset name of a graph that the user brought; the graph itself travels beside the settings.
OWN_GRAPH = "own"
