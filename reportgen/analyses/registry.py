"""Every kind of analysis. A kind's module is imported when the kind is first asked for."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from reportgen import analyses
from reportgen.engine.analysis import Analysis, Kinds
from reportgen.errors import ReportgenError
from reportgen.plugins.installed import Plugin, installed, load

# Each family lists its `MODULES`. A module is named as its kind, and has an `ANALYSIS`.
_MODULES = {
    kind: f"{family.name}.{kind}"
    for family in iter_modules(analyses.__path__, "reportgen.analyses.")
    if family.ispkg
    for kind in getattr(import_module(family.name), "MODULES", ())
}


def _adapted(plugin: Plugin) -> Analysis[Any, Any]:
    from reportgen.analyses.from_plugins import adapted

    if plugin.name in _MODULES:
        raise plugin.broken("reportgen has an analysis of that name")
    return adapted(plugin)


def _fault(plugin: Plugin) -> str | None:
    try:
        load(plugin)
        if plugin.role == "analysis":
            _adapted(plugin)
    except ReportgenError as error:
        return str(error)
    return None


def broken_plugins() -> list[str]:
    """Returns a warning for each installed plug-in that cannot be used."""
    every = [*installed("reader").values(), *installed("analysis").values()]
    return [fault for fault in map(_fault, every) if fault]


class _Kinds(Mapping[str, Analysis[Any, Any]]):
    """Asking for a broken plug-in's kind raises `ReportgenError`; iterating passes it over."""

    def __getitem__(self, kind: str) -> Analysis[Any, Any]:
        if kind in _MODULES:
            return import_module(_MODULES[kind]).ANALYSIS
        return _adapted(installed("analysis")[kind])

    def __iter__(self) -> Iterator[str]:
        yield from _MODULES
        yield from (name for name, plugin in installed("analysis").items() if not _fault(plugin))

    def __len__(self) -> int:
        return sum(1 for _ in self)


KINDS: Kinds = _Kinds()
