"""The order of the algorithms of a paired comparison, and the pair that tells its story."""

from collections import Counter
from dataclasses import fields

import numpy as np

from reportgen.analyses.paired.pairing import Pairing
from reportgen.analyses.paired.result import Headline, Pair, PooledPair, Standing
from reportgen.stats import orders
from reportgen.stats.common import Array, midranks, tied


def standings(pairing: Pairing, starts: Array | None) -> tuple[list[Standing], int, int]:
    """Gives them in the study's order, and the numbers of complete and fully valued instances."""
    k, values = len(pairing.names), pairing.values
    scaled = values.scaled[:, :k]
    losses = np.where(values.failed[:, :k], np.inf, values.sign * scaled)
    complete = np.isnan(losses).sum(axis=1) == 0
    valued = np.sum(~np.isfinite(scaled), axis=1) == 0

    def averaged(matrix: Array, used: Array) -> Array:
        if starts is None:
            return matrix[used]
        counts = np.add.reduceat(used, starts, dtype=np.int32)
        totals = np.add.reduceat(np.where(used[:, None], matrix, 0), starts)
        return totals[counts > 0] / counts[counts > 0, None]

    places = midranks(averaged(losses, complete))[0].mean(axis=0) if complete.any() else None
    means = averaged(scaled, valued).mean(axis=0) if valued.any() else None
    if means is not None and pairing.scale == "ratio":
        means = np.exp(means)
    columns = [[None] * k if one is None else one.tolist() for one in (places, means)]
    solved = (np.isfinite(losses) & ~pairing.found.has_failure[:, :k]).sum(axis=0).tolist()
    found = [
        Standing(algorithm=name, mean_place=place, mean=mean, solved=count)
        for name, place, mean, count in zip(pairing.names, *columns, solved, strict=True)
    ]
    return found, int(complete.sum()), int(valued.sum())


def by_place(found: list[Standing]) -> list[Standing]:
    return [found[at] for at in orders.best_first(np.array([s.mean_place or 0 for s in found]))]


def by_share_of_wins(found: list[Standing], pairs: list[PooledPair]) -> list[Standing]:
    """Gives the order where most instances are incomplete, so that places would rest on a few."""
    margins: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for pair in pairs:
        margins.update({pair.a: pair.wins - pair.losses, pair.b: pair.losses - pair.wins})
        met.update({pair.a: pair.n, pair.b: pair.n})
    # Two more meetings, lost and won, keep one lucky instance from coming first.
    shares = {name: margins[name] / (count + 2) for name, count in met.items() if count}
    return sorted(found, key=lambda one: -shares.get(one.algorithm, -1))


def leader_of(ordered: list[Standing], beaten: set[str]) -> str | None:
    unbeaten = [one for one in ordered if one.algorithm not in beaten]
    if not unbeaten or unbeaten[0].mean_place is None:
        return None
    first, *rest = unbeaten
    is_shared = any(tied(one.mean_place, first.mean_place) for one in rest[:1])
    return None if is_shared else first.algorithm


def _featured(rivals: list[PooledPair], reference: str, pairing: Pairing) -> PooledPair:
    """Gives the rival that beats the reference, or else the one that most limits its lead."""

    def reserve(pair: PooledPair) -> int:
        is_clear = pair.ahead_on_average(pairing.scale, pairing.values.sign) == pair.better
        if pair.worse == reference:
            return 0 if is_clear else 1
        if not pair.better:
            return 2 if pair.n else 5
        return 4 if is_clear or not pair.interval else 3

    return min(rivals, key=reserve)


def headline(
    pairs: list[PooledPair],
    ordered: list[Standing],
    reference: str,
    is_control: bool,
    pairing: Pairing,
) -> Headline:
    own = {p.other_than(reference): p for p in pairs if reference in (p.a, p.b)}
    rivals = [own[one.algorithm] for one in ordered if one.algorithm in own]
    pair = _featured(rivals, reference, pairing)
    subject = pair.better or (pair.other_than(reference) if is_control else reference)
    columns = pairing.found.columns[pairs.index(pair)][:: 1 if subject == pair.a else -1]
    values, failed = pairing.values.values[:, columns], pairing.found.has_failure[:, columns]
    both_ran = ~np.isnan(pairing.found.losses[:, columns]).any(axis=1)
    valued = values[np.isfinite(values).all(axis=1)]
    means = valued.mean(axis=0).tolist() if len(valued) else [None, None]
    failures = failed[both_ran].sum(axis=0).tolist()
    seen = pair.seen_from(subject, pairing.scale)
    return Headline(
        **{one.name: getattr(seen, one.name) for one in fields(Pair)},
        a_failed=failures[0],
        b_failed=failures[1],
        a_mean=means[0],
        b_mean=means[1],
        charged=pair.charged,
    )
