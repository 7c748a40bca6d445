"""The groups of instances that a table of results averages over."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.document import formats
from reportgen.stats.common import Array

_MOST_SIZES, _SIZE_RANGES = 6, 4


@dataclass(frozen=True)
class Grouping:
    by: Literal["class", "data set", "size", "instance"] | None
    rows: dict[str, Array]  # of the pool, by the group's name


def _members(names: Array) -> dict[str, Array]:
    found, codes = np.unique(names.astype(str), return_inverse=True)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(found.tolist(), members, strict=True))


def classes_of(pool: Pool) -> dict[str, Array]:
    members = _members(pool.data.facts.classes[pool.rows])
    return {name: rows for name, rows in members.items() if name}


def _datasets_of(pool: Pool) -> dict[str, Array]:
    codes = pool.dataset_codes
    return {
        pool.data.datasets[code] or formats.NONE: np.flatnonzero(codes == code)
        for code in np.unique(codes)
    }


def by_name(pool: Pool) -> Grouping:
    """Group by class, or else by data set, if there are several."""
    if len(classes := classes_of(pool)) > 1:
        return Grouping("class", classes)
    if len(datasets := _datasets_of(pool)) > 1:
        return Grouping("data set", datasets)
    return Grouping(None, {})


def by_size(pool: Pool) -> Grouping:
    """Group by each of a few sizes, or else by ranges with about equally many instances."""
    sizes = pool.data.facts.size[pool.rows]
    known = sizes[np.isfinite(sizes)]
    ends = np.unique(known)
    if len(ends) > _MOST_SIZES:
        shares = np.arange(1, _SIZE_RANGES + 1) / _SIZE_RANGES
        ends = np.unique(np.quantile(known, shares, method="inverted_cdf"))
    if len(ends) < 2:
        return Grouping(None, {})
    places, groups = np.searchsorted(ends, sizes), {}
    for place in range(len(ends)):
        rows = np.flatnonzero(places == place)
        limits = dict.fromkeys(map(formats.exact, (sizes[rows].min(), sizes[rows].max())))
        groups["–".join(limits)] = rows
    return Grouping("size", groups)
