"""The nine lessons. Their logic is here, and their words are in ``assets/lessons``."""

from pumgnn.lessons import club, limits, mixup, risk

LESSONS = (
    club.UNLABELLED,
    risk.WITHOUT_NEGATIVES,
    risk.BELOW_ZERO,
    limits.WHAT_THE_GRAPH_ADDS,
    mixup.MIXUP,
    mixup.ONE_STEP,
    risk.NON_NEGATIVE,
    limits.THE_PRIOR,
    limits.PITFALLS,
)
