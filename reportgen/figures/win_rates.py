"""Figures of binomial tests, their power and their sensitivity."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import BLUE, GREY, PALE, VERMILION, literal
from reportgen.stats.binomial import at_most
from reportgen.stats.common import Array, Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_REFUTED = "#FAE3D2"
_VERDICT_LOOKS: dict[str, dict[str, Any]] = {
    "refuted": {"facecolor": _REFUTED, "edgecolor": GREY},
    "established": {"facecolor": "#8FBFDD", "edgecolor": GREY},  # darker, so as to read in grey
    "not_refuted": {"facecolor": "white", "edgecolor": GREY},
}
_OUTCOME_LOOKS: dict[str, dict[str, Any]] = {
    "success": {"color": BLUE},
    "no success": {"color": VERMILION, "marker": "X", "markersize": 4},
    "undetermined": {"color": GREY, "marker": "s"},
}
_TIE_MARKERS = {"success": "^", "failure": "v", "drop": "D"}


def _percent_range(gamma: Array, gamma0: float) -> tuple[float, float]:
    finite = 100 * np.append(gamma[np.isfinite(gamma)], gamma0)
    margin = 0.08 * np.ptp(finite) or 1
    return finite.min() - margin, finite.max() + margin


def _sorted_gamma(axes: Axes, gamma: Array, outcome: Array, gamma0: float) -> list[Any]:
    """`outcome` indexes the looks."""
    order = np.lexsort((outcome, gamma))
    places = style.thinned(len(order))
    gamma, outcome = gamma[order][places], outcome[order][places]
    low, high = _percent_range(gamma, gamma0)
    shown = np.clip(100 * gamma, low, high)
    handles = [
        style.dots(axes, places[mask] + 1, shown[mask], len(places), clip_on=False, **look)
        for index, look in enumerate(_OUTCOME_LOOKS.values())
        for mask in [outcome == index]
    ]
    handles.append(axes.axhline(100 * gamma0, color="black", linewidth=0.7, linestyle="--"))
    axes.set(xlabel="instances, sorted by γ", ylabel="γ (%)", ylim=(low, high))
    style.whole_numbers(axes.xaxis)
    return handles


def _null_distribution(
    axes: Axes, seen: Interval, n: int, p0: float, critical: tuple[int | None, int | None]
) -> list[Any]:
    from matplotlib.patches import Patch

    reach = 5 * np.sqrt(n * p0 * (1 - p0)) + 3
    start, end = max(0, int(n * p0 - reach)), min(n, int(n * p0 + reach))
    counts = start + style.thinned(end - start + 1, 300)
    mass = at_most(counts, n, p0) - at_most(counts - 1, n, p0)
    left, right = min(start, *seen) - 0.8, max(end, *seen) + 0.8
    for bound, span in zip(critical, ((left, 0.5), (right, -0.5)), strict=True):
        if bound is not None:
            axes.axvspan(span[0], bound + span[1], color=_REFUTED, linewidth=0)
    if len(counts) > 60:
        axes.fill_between(counts, mass, step="mid", color=GREY, linewidth=0)
    else:
        axes.bar(counts, mass, 0.7, color=GREY)
    observed, *_ = (axes.axvline(count, color="black") for count in dict.fromkeys(seen))
    axes.set(xlabel="successes", ylabel="probability under $p_0$", xlim=(left, right))
    style.whole_numbers(axes.xaxis, 5)
    return [Patch(color=_REFUTED), observed]


def evidence(
    figure: Figure,
    gamma: Array,
    success: Array,
    undetermined: Array,
    gamma0: float,
    p0: float,
    critical: tuple[int | None, int | None],
) -> None:
    left, right = figure.subplots(1, 2)
    handles = _sorted_gamma(left, gamma, np.where(undetermined, 2, ~success), gamma0)
    counts = success.sum(), success.sum() + undetermined.sum()
    handles += _null_distribution(right, counts, len(success), p0, critical)
    entries = dict(
        zip([*_OUTCOME_LOOKS, "γ₀", "rejection region", "observed"], handles, strict=True)
    )
    if not undetermined.any():
        del entries["undetermined"]
    style.resize(figure, 1.9 + style.legend(figure, list(entries.values()), list(entries)))


def shares(figure: Figure, rows: list[tuple[str, float, Interval, float]]) -> None:
    """Each row holds a name, the observed share, its interval and the claimed share."""
    axes = figure.subplots()
    for row, (_, share, interval, p0) in enumerate(rows):
        axes.plot(100 * np.array(interval), [row, row], color=BLUE)
        (observed,) = axes.plot(100 * share, row, "o-", color=BLUE, clip_on=False)
        (claimed,) = axes.plot(
            100 * p0, row, "|", color="black", markersize=11, markeredgewidth=1.4
        )
    axes.set(xlim=(0, 100), xlabel="share of successes (%)")
    height = style.name_rows(axes, [row[0] for row in rows])
    height += style.legend(figure, [observed, claimed], ["observed, with interval", "claimed"])
    style.resize(figure, height + 0.55)


def _panels(figure: Figure, count: int, extra: float) -> list[Axes]:
    columns = 1 if count == 1 else 2 if count in (2, 4) else 3
    rows = -(-count // columns)
    style.resize(figure, extra + rows * (2.0 if count < 3 else 1.7))
    return [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


@dataclass(frozen=True)
class ThresholdCurve:
    name: str
    gamma: Array  # at its least favourable
    at_best: Array
    gamma0: float
    rises: bool  # whether a larger γ0 gives more successes
    bands: list[tuple[str, float, float]]  # a verdict, and the shares that give it
    tie_shares: dict[str, float]


def _share_curve(axes: Axes, gamma: Array, span: Interval, rises: bool, dashes: str) -> None:
    ordered = 100 * np.sort(gamma)
    inside = ordered[(span[0] < ordered) & (ordered < span[1])]
    steps = np.concatenate([span[:1], inside[style.thinned(len(inside), 400)], span[1:]])
    below = 100 * np.searchsorted(ordered, steps, side="right") / len(ordered)
    axes.step(steps, below if rises else 100 - below, dashes, where="post", color="black")


def sensitivity(figure: Figure, curves: list[ThresholdCurve]) -> None:
    from matplotlib.patches import Patch

    handles: dict[str, Any] = {}
    for axes, curve in zip(_panels(figure, len(curves), 0.4), curves, strict=True):
        low, high = _percent_range(
            np.append(curve.gamma, [0] if curve.tie_shares else []), curve.gamma0
        )
        for verdict, start, end in curve.bands:
            look = _VERDICT_LOOKS[verdict]
            axes.axhspan(100 * start, 100 * end, linewidth=0, **look)
            handles[verdict.replace("_", " ")] = Patch(linewidth=0.5, **look)
        _share_curve(axes, curve.gamma, (low, high), curve.rises, "-")
        if (curve.at_best != curve.gamma).any():
            _share_curve(axes, curve.at_best, (low, high), curve.rises, ":")
        handles["stated γ₀"] = axes.axvline(100 * curve.gamma0, color=GREY, linestyle="--")
        for rule, share in curve.tie_shares.items():
            (handles[f"ties: {rule}"],) = axes.plot(
                0, 100 * share, _TIE_MARKERS[rule], color="black", fillstyle="none", clip_on=False
            )
        axes.set(xlim=(low, high), ylim=(-2, 102), xlabel="γ₀ (%)", ylabel="successes (%)")
        axes.set_title(literal(curve.name, 30))
    style.legend(figure, list(handles.values()), list(handles))


@dataclass(frozen=True)
class PowerCurve:
    name: str
    n: Array
    power: Array
    target: float
    n_normal: float
    n_required: int
    n_available: int


def sawtooth(figure: Figure, curves: list[PowerCurve]) -> None:
    for axes, curve in zip(_panels(figure, len(curves), 0.3), curves, strict=True):
        axes.plot(curve.n, 100 * curve.power, color=BLUE, linewidth=0.8)
        handles = [
            axes.axhline(100 * curve.target, color=GREY, linewidth=0.6),
            axes.axvline(curve.n_normal, color=GREY, linestyle=":"),
            axes.axvline(curve.n_required, color="black", linestyle="--", linewidth=0.8),
            axes.axvline(curve.n_available, color=VERMILION, linewidth=1.5),
        ]
        axes.set(xlim=(0, curve.n[-1]), ylim=(0, 102), xlabel="instances", ylabel="power (%)")
        axes.set_title(literal(curve.name, 30))
        style.whole_numbers(axes.xaxis, 4)
    style.legend(figure, handles, ["target", "normal approximation", "required", "available"])


def gamma_by_class(figure: Figure, names: list[str], groups: list[Array], gamma0: float) -> None:
    axes = figure.subplots()
    for row, gamma in enumerate(groups):
        if len(finite := gamma[np.isfinite(gamma)]):
            style.box(axes, row, 100 * finite, sum(map(len, groups)))
    axes.axvline(100 * gamma0, color=VERMILION, linestyle="--", linewidth=0.9)
    axes.grid(axis="x", color=PALE, linewidth=0.5)
    axes.set(xlabel="γ (%)", axisbelow=True)
    style.resize(figure, 0.6 + style.name_rows(axes, names, 0.4))
