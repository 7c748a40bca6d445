"""Strict relations: `beats[a, b]` says that a is significantly better than b."""

import string

import numpy as np

from reportgen.stats.common import Array, rank_bounds
from reportgen.stats.tukey import differences


def relation(k: int, first_better: Array, second_better: Array) -> Array:
    """Gives the relation of verdicts given for each pair a < b."""
    a, b = np.triu_indices(k, 1)
    beats = np.zeros((k, k), dtype=bool)
    beats[a, b], beats[b, a] = first_better, second_better
    return beats


def by_losses(losses: Array, significant: Array) -> Array:
    gaps = differences(losses)
    return relation(len(losses), significant & (gaps < 0), significant & (gaps > 0))


def ranks(beats: Array) -> Array:
    return 1 + beats.sum(axis=0)


def best_first(losses: Array) -> list[int]:
    return np.argsort(rank_bounds(losses)[0], kind="stable").tolist()


def tiers(beats: Array, losses: Array) -> list[list[int]]:
    """Sorts by loss, and cuts only where all on the left beat all on the right."""
    places = rank_bounds(losses)[0]
    order = np.lexsort((ranks(beats), places)).tolist()
    cuts = [at for at in range(1, len(order)) if beats[np.ix_(order[:at], order[at:])].all()]
    return [order[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def strictly_less(upper: Array, lower: Array) -> Array:
    """a beats b where a's upper end lies below b's lower end by more than a tie."""
    places = rank_bounds(np.concatenate([upper, lower]))[0]
    return places[: len(upper), None] < places[None, len(upper) :]


def groups(beats: Array, order: list[int]) -> list[list[int]]:
    """Gives maximal sets without a significant pair that cover all other pairs (Piepho 2004).

    Two algorithms share a group exactly when they do not differ significantly.
    """
    alike = ~(beats | beats.T)[np.ix_(order, order)]
    uncovered = alike.copy()
    found = []
    while uncovered.any():
        first = int(uncovered.any(axis=1).argmax())
        members = {first, int(np.flatnonzero(uncovered[first])[-1])}
        for candidate in [*range(first, len(order)), *range(first - 1, -1, -1)]:
            if alike[candidate, list(members)].all():
                members.add(candidate)
        found.append(sorted(members))
        uncovered[np.ix_(found[-1], found[-1])] = False
    return [[order[place] for place in group] for group in sorted(found)]


def letters(beats: Array, order: list[int]) -> list[str]:
    found = groups(beats, order)
    alphabet = string.ascii_lowercase + string.ascii_uppercase
    short = len(found) <= len(alphabet)
    marks = alphabet if short else [str(number + 1) for number in range(len(found))]
    return [
        ("" if short else " ").join(marks[i] for i, group in enumerate(found) if member in group)
        for member in range(len(order))
    ]


def is_transitive(beats: Array) -> bool:
    return not np.any(beats @ beats & ~beats)


def covering(beats: Array) -> Array:
    """Gives the edges of the Hasse diagram: those that no path of two implies."""
    return beats & ~(beats @ beats)


def depths(beats: Array) -> Array:
    """Gives the length of the longest chain above each element of a transitive relation."""
    depth = np.zeros(len(beats), dtype=int)
    for element in np.argsort(beats.sum(axis=0), kind="stable"):
        depth[element] = depth[beats[:, element]].max(initial=-1) + 1
    return depth


def kendall_tau(reference: Array, others: Array) -> Array:
    """Gives τ-b between one ranking and each row of others; NaN where either is all ties."""
    signs, other_signs = np.sign(differences(reference)), np.sign(differences(others))
    untied = np.count_nonzero(signs) * np.count_nonzero(other_signs, axis=-1)
    with np.errstate(invalid="ignore"):
        return other_signs @ signs / np.sqrt(untied)


def spanned(beats: Array, losses: Array) -> Array:
    """Gives the significant pairs that lie within the span of one group's losses."""
    within = np.zeros_like(beats)
    for group in groups(beats, best_first(losses)):
        inside = (losses >= losses[group].min()) & (losses <= losses[group].max())
        within |= np.outer(inside, inside) & (len(group) > 1)
    return beats & within
