"""One look for each model and each kind of node. All read on light and on dark, and without hue."""

from collections.abc import Sequence
from dataclasses import dataclass

from pumgnn.config.recipes import WRITTEN, method_under
from pumgnn.results import roles

BLUE, ORANGE, GREEN, PINK = "#2B7FD4", "#E07B00", "#00A178", "#D1569E"
PURPLE, GREY, SKY, OLIVE, RED, BROWN = (
    "#8F6BE0",
    "#868E9C",
    "#2FA9C9",
    "#9A9412",
    "#DE4F3C",
    "#A9744F",
)


@dataclass(frozen=True)
class Look:
    colour: str
    dash: str = "solid"  # as Plotly names it
    shape: str = "circle"  # or diamond, triangle, rect
    size: int = 6


_MODEL_LOOKS = {
    "pu-gcn": Look(BLUE, "dash", "circle"),
    "pum-gcn": Look(ORANGE, "solid", "rect"),
    "nnpu-gcn": Look(GREEN, "dot", "triangle"),
    "recommended": Look(PURPLE, "solid", "diamond"),
    "naive-gcn": Look(GREY, "dot", "rect"),
    "nnpum-gcn": Look(PINK, "dash", "diamond"),
    "dist-pu-gcn": Look(SKY, "dash", "triangle"),
    "grab": Look(OLIVE, "dot", "circle"),
    "pn-gcn": Look(BROWN, "solid", "triangle"),
}
_SPARE_LOOKS = [Look(RED, "dot", "diamond"), *reversed(_MODEL_LOOKS.values())]


def model_looks(methods: Sequence[str]) -> list[Look]:
    """The usual models always look the same. Any other takes a look that is not on the chart."""
    written = [method_under(WRITTEN, name) for name in methods]
    if len(set(written)) == len(set(methods)):  # a method keeps its look under either recipe
        methods = written
    taken = [_MODEL_LOOKS.get(name) for name in methods]
    spare = [look for look in _SPARE_LOOKS if look not in taken] or _SPARE_LOOKS
    dashes = [look.dash for look in taken if look]
    spare = sorted(spare, key=lambda look: dashes.count(look.dash))
    others = [name for name in dict.fromkeys(methods) if name not in _MODEL_LOOKS]
    return [_MODEL_LOOKS.get(name) or spare[others.index(name) % len(spare)] for name in methods]


# In drawing order: the rare kinds lie on top.
NODE_LOOKS = {
    roles.NEGATIVE: Look(GREY, size=5),
    roles.HIDDEN: Look(PINK, shape="triangle", size=8),
    roles.LABELLED: Look(GREEN, shape="diamond", size=10),
    roles.MISLABELLED: Look(RED, shape="rect", size=8),
}

TERM_LOOKS = {
    "positive": Look(GREEN, "dashdot"),
    "unlabelled": Look(BLUE, "dash"),
    "correction": Look(PINK, "dot"),
    "partially_positive": Look(ORANGE, "longdash"),
    "negative": Look(PURPLE),
}
TERM_NAMES = {
    "positive": "P as positive",
    "unlabelled": "U as negative",
    "correction": "P as negative",
    "partially_positive": "Pool mixes",
    "negative": "Risk on negatives",
}
