"""Whether a hypothesis's outcome depends on the size of the instance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import field_validator

from reportgen.analyses.arrangement import column
from reportgen.analyses.win_rates.binomial_result import BinomialResult
from reportgen.analyses.win_rates.columns import MOST_IN_FULL, p_column, subgroup_columns
from reportgen.analyses.win_rates.gains import AboutHypothesis, described, gains_of, gamma_columns
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.engine.results import unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.figures import win_rates
from reportgen.names import naturally
from reportgen.spec.fields import Some
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.options import HypothesisOptions
from reportgen.stats.binomial import BinomialTest, Verdict
from reportgen.stats.common import Array, Interval
from reportgen.stats.oneway import ClassEffect, class_effect
from reportgen.stats.quantities import (
    Key,
)

_MOST_SIZES = 5
_MOST_CLASSES = 60
_SIZE_WORDS = ["tiny", "small", "medium", "large", "huge"]

ClassSource = Literal["class", "breaks", "sizes", "tertiles"]


class SizeOptions(HypothesisOptions):
    """Checks whether the outcome of each hypothesis depends on instance size."""

    kind: Literal["size_anova"] = "size_anova"
    breaks: Some[float] | None = None
    """The upper bounds, included, of all size classes but the last."""

    @field_validator("breaks")
    @classmethod
    def _rising(cls, breaks: list[float] | None) -> list[float] | None:
        if any(low >= high for low, high in pairwise(breaks or [])):
            raise ValueError("must rise. Sort them, and give each once")
        return breaks


@dataclass(frozen=True, kw_only=True)
class SizeClass(BinomialTest):
    class_: Key
    """Its name."""
    sizes: Interval | None
    """Its least and greatest size."""
    mean: float | None
    """Of its finite γ."""
    gamma: Array = unstored()


@dataclass(frozen=True, kw_only=True)
class SizeResult(ClassEffect, AboutHypothesis):
    classes_from: ClassSource
    """What defines the classes."""
    breaks: list[float]
    """The upper bounds at which sizes were cut."""
    infinite: int
    """The values of γ that count in the shares only."""
    unclassified: int
    """The instances without a class."""
    classes: list[SizeClass]
    """The unadjusted test within each."""

    @property
    def factor(self) -> str:
        return "class" if self.classes_from == "class" else "size"

    @property
    def is_testable(self) -> bool:
        return self.p_value is not None or self.success_p_value is not None

    @property
    def extremes(self) -> tuple[SizeClass, SizeClass]:
        """Gives the classes with the least and the greatest share of successes."""
        return min(self.classes, key=lambda c: c.share), max(self.classes, key=lambda c: c.share)

    def changes(self, verdict: Verdict) -> bool:
        """Tells whether there is an effect, and a class's verdict is not the pooled one."""
        return self.size_matters and any(one.verdict != verdict for one in self.classes)


def _size_text(size: float) -> str:
    return f"{size:.12g}"


def _named_classes(names: Array, sizes: Array) -> dict[str, Array]:
    members = {name: names == name for name in naturally(set(names) - {""})}
    if set(map(str.lower, members)) <= set(_SIZE_WORDS):
        return dict(sorted(members.items(), key=lambda item: _SIZE_WORDS.index(item[0].lower())))
    if np.isfinite(sizes[names != ""]).all():
        return dict(sorted(members.items(), key=lambda item: np.median(sizes[item[1]])))
    return members


def _classify(
    names: Array, sizes: Array, breaks: list[float] | None
) -> tuple[ClassSource, list[float], dict[str, Array]]:
    if len(set(names)) > _MOST_CLASSES:
        raise Unsuitable(
            f"there are over {_MOST_CLASSES} classes",
            "Check the column `class`.",
        )
    if (names != "").any():
        return "class", [], _named_classes(names, sizes)
    known = np.isfinite(sizes)
    if not known.any():
        raise Unsuitable(
            "needs the instances' sizes or classes",
            "Add a column `size` or `class`, or give `instances` a file or a `name` pattern.",
        )
    distinct = np.unique(sizes[known])
    if not breaks and len(distinct) <= _MOST_SIZES:
        return "sizes", [], {_size_text(size): sizes == size for size in distinct}
    cuts = breaks or np.quantile(sizes[known], [1 / 3, 2 / 3]).tolist()
    labels = ["small", "medium", "large"]
    if breaks:
        texts = list(map(_size_text, breaks))
        middle = [f"over {low} up to {high}" for low, high in pairwise(texts)]
        labels = [f"up to {texts[0]}", *middle, f"over {texts[-1]}"]
    places = np.searchsorted(cuts, sizes, side="left")
    members = {label: known & (places == index) for index, label in enumerate(labels)}
    return "breaks" if breaks else "tertiles", cuts, {n: m for n, m in members.items() if m.any()}


def _result(claim: Hypothesis, options: SizeOptions, study: Study) -> SizeResult:
    gains, facts = gains_of(claim, study), study.data.facts
    outcomes, gamma, sizes = gains.outcomes(), gains.gamma, facts.size[gains.rows]
    tested = outcomes.tested
    source, cuts, found = _classify(
        facts.classes[gains.rows][tested], sizes[tested], options.breaks
    )
    members = {name: np.zeros_like(tested) for name in found}
    classes = []
    for name, mask in members.items():
        mask[tested] = found[name]
        test = outcomes.test(claim, mask)
        finite = gamma[mask & np.isfinite(gamma)]
        span = float(sizes[mask].min()), float(sizes[mask].max())
        classes.append(
            SizeClass(
                **vars(test),
                class_=name,
                sizes=None if np.isnan(span[0]) else span,
                mean=float(finite.mean()) if len(finite) else None,
                gamma=gamma[mask],
            )
        )
    groups = [one.gamma for one in classes]
    effect = class_effect(
        groups, [outcomes.success[mask] for mask in members.values()], claim.alpha
    )
    return SizeResult(
        **described(claim, study),
        **vars(effect),
        classes_from=source,
        breaks=cuts,
        infinite=sum(int(np.isinf(group).sum()) for group in groups),
        unclassified=int(tested.sum()) - sum(one.n for one in classes),
        classes=classes,
    )


def run(options: SizeOptions, study: Study) -> list[SizeResult]:
    return [_result(claim, options, study) for claim in study.hypotheses(options)]


def _range(sizes: Interval | None) -> str:
    return " to ".join(map(formats.exact, dict.fromkeys(sizes))) if sizes else formats.NONE


def _table(result: SizeResult) -> list[Column]:
    rows = result.classes
    names = Column("Size" if result.classes_from == "sizes" else "Class", [c.class_ for c in rows])
    has_sizes = result.classes_from != "sizes" and any(one.sizes for one in rows)
    sizes = [column("Sizes", rows, "sizes", _range)] if has_sizes else []
    # A mean of the finite values alone would be over instances chosen by their outcome.
    means = Column(
        "Mean γ", [c.mean if np.isfinite(c.gamma).all() else None for c in rows], formats.relative
    )
    return [names, *sizes, means, *subgroup_columns(rows, result)]


def size_caveats(result: SizeResult, place: Place | None = None) -> list[Statement]:
    return [Statement("skew_caveat", result, place=place)] if result.rests_on_means else []


def _opening(result: SizeResult) -> str:
    if len(result.classes) == 1:
        return "one_class"
    if not result.is_testable:
        return "untestable"
    return "matters" if result.size_matters else "no_effect"


def findings(outcome: Outcome[SizeOptions, SizeResult], study: Study) -> Iterator[Finding]:
    """Where the hypothesis is tested, its own finding tells of this check."""
    tested = {result.hypothesis for result in study.results_of(BinomialResult)}
    for result in outcome.results:
        priority = Priority.ASIDE if result.hypothesis in tested else Priority.HYPOTHESIS
        statement, together = Statement("finding", result), Statement("caveats", result)
        sentences = [Statement(_opening(result), result)]
        if result.size_matters:
            sentences.append(Statement("by_class", result))
        caveats = size_caveats(result)
        yield Finding(statement, priority, result.keys, (), caveats, together, sentences)


def _overview(results: Sequence[SizeResult]) -> list[Column]:
    return [
        Column("Hypothesis", [result.hypothesis for result in results]),
        p_column("p, F test", results, "p_value"),
        p_column("p, Welch’s test", results, "welch_p_value"),
        p_column("p, shares", results, "success_p_value"),
        Column("Effect", ["found" if result.size_matters else "not found" for result in results]),
    ]


def present(
    section: SectionBuilder, outcome: Outcome[SizeOptions, SizeResult], study: Study
) -> None:
    if len(outcome.results) > MOST_IN_FULL:
        section.say("overview")
        section.table("effects", _overview(outcome.results))
        section = section.unprinted()
    for result in outcome.results:
        part = section
        if len(outcome.results) > 1:
            part = section.part(section.words("part_title", result), result.hypothesis)
        part.say("results", result)
        part.table("classes", _table(result), result)
        draw = partial(
            win_rates.gamma_by_class,
            names=[one.class_ for one in result.classes],
            groups=[one.gamma for one in result.classes],
            gamma0=result.gamma0,
        )
        part.figure("gamma", draw, result)


def _suggest(study: Study) -> Iterator[SizeOptions]:
    facts = study.data.facts
    sizes = np.unique(facts.size[np.isfinite(facts.size)])
    if study.spec.hypotheses and (len(sizes) > 1 or len(set(facts.classes) - {""}) > 1):
        yield SizeOptions()


ANALYSIS = Analysis(
    options=SizeOptions,
    result=SizeResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(
        main=("classes", "effects"),
        others=("gamma",),
        needs={"effects": "more than six hypotheses"},
    ),
    present=present,
    default=Default(21, _suggest),
    instance_columns=gamma_columns,
)
