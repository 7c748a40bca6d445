"""Verifying a report that plug-ins had a part in. Nothing is loaded on a report's word."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict

from reportgen.analyses.from_plugins import options_of_kind
from reportgen.analyses.registry import KINDS
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Kinds
from reportgen.engine.results import Result
from reportgen.plugins.installed import Plugin, installed
from reportgen.spec.options import Options
from reportgen.verify.opening import OpenedReport

if TYPE_CHECKING:
    from reportgen.verify.recomputing import Recomputed


class _AnyOptions(Options):
    model_config = ConfigDict(extra="allow")


def _stand_in(kind: str) -> Analysis[Any, Any]:
    """Returns an analysis that takes any options and computes nothing."""
    return Analysis(
        options=options_of_kind(kind, _AnyOptions),
        result=Result,
        run=lambda *_: [Result()],
        findings=lambda *_: (),
        exhibits=Exhibits(main=()),
        present=lambda *_: None,
    )


@dataclass(frozen=True)
class RecordedPlugins:
    """Holds the plug-ins that a manifest names, set against those that are installed."""

    recorded: list[Plugin]

    @property
    def _analyses(self) -> list[Plugin]:
        return [plugin for plugin in self.recorded if plugin.role == "analysis"]

    @property
    def absent(self) -> list[Plugin]:
        """These analyses cannot be recomputed. Our own kinds are never among them."""
        usable = set(KINDS) if self._analyses else set()
        return [plugin for plugin in self._analyses if plugin.name not in usable]

    @property
    def are_as_recorded(self) -> bool:
        """Tells whether each analysis is installed in the version that wrote the report."""
        return all(installed("analysis").get(one.name) == one for one in self._analyses)

    @cached_property
    def kinds(self) -> Kinds:
        """These are all the kinds, with a stand-in for each absent one."""
        stand_ins = {plugin.name: _stand_in(plugin.name) for plugin in self.absent}
        return ChainMap(stand_ins, KINDS) if stand_ins else KINDS  # type: ignore[arg-type]

    def without_absent(
        self, report: OpenedReport, recomputed: "Recomputed"
    ) -> tuple[OpenedReport, "Recomputed"]:
        """Returns both without the statements and results of the absent analyses."""
        kinds, study = {plugin.name for plugin in self.absent}, recomputed.evaluation.study
        gone = {name for name, outcome in study.outcomes.items() if outcome.kind in kinds}

        def others(by_name: Any) -> Any:
            if not isinstance(by_name, dict):
                return by_name
            return {name: value for name, value in by_name.items() if name not in gone}

        openings = tuple(f"{name}/" for name in gone)
        kept = [one for one in report.manifest.statements if not one.id.startswith(openings)]
        manifest = report.manifest.model_copy(update={"statements": kept})
        study = replace(study, outcomes=others(study.outcomes))
        return replace(report, manifest=manifest), replace(
            recomputed,
            stated=recomputed.stated | {"analyses": others(recomputed.stated.get("analyses"))},
            evaluation=replace(recomputed.evaluation, study=study),
        )

    def unjudged(self) -> Iterator[str]:
        for plugin in self.absent:
            yield (
                f"the results of the {plugin}, and whether the text and tables follow from the "
                "data, since that plug-in "
                "is not installed or does not load. Install it only if you trust it"
            )

    def unchecked(self) -> Iterator[str]:
        for plugin in self.recorded:
            here = installed(plugin.role).get(plugin.name)
            if plugin.role == "reader":
                yield f"how the {plugin} read the original files"
            elif here and here != plugin and plugin not in self.absent:
                yield f"the {plugin} itself: {here.package} {here.version} ran in its place"
