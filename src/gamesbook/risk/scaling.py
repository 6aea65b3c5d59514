"""A smaller battle in the same proportions, for work that would be too slow at full size."""


def shrink(attackers: int, defenders: int, retreat_at: int, most: int) -> tuple[int, int, int]:
    """Scale a battle down, if need be, until neither side has more than `most` armies."""
    scale = min(most / max(attackers, defenders), 1)
    smaller = max(round(attackers * scale), 1)
    return smaller, max(round(defenders * scale), 1), min(round(retreat_at * scale), smaller - 1)
