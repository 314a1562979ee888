"""How one false match rate is shared among the decisions on a visit that is still improving.

Each look at a stranger is another chance to name them. A look may therefore name someone only
within its share of the rate, and the shares of a visit add up to 1 (Bonferroni's inequality).
"""


def ongoing_share(look: int) -> float:
    """The share of an ongoing visit's first, second, ... look: 1/4, 1/12, 1/24, and 1/2 in all."""
    return 1 / (2 * look * (look + 1))


def final_share(earlier_looks: int) -> float:
    """What the earlier looks have left: all of the rate if there were none, and at least half."""
    return 1 - earlier_looks / (2 * (earlier_looks + 1))
