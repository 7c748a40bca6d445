"""Finding and loading the plug-ins that are installed. Only entry points name code to load."""

import re
import tomllib
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal, TypeVar

from jinja2 import TemplateSyntaxError

from reportgen.errors import ReportgenError
from reportgen.plugins import Analysis, Reader

Role = Literal["reader", "analysis"]
_Work = TypeVar("_Work")
_GROUPS: dict[str, Role] = {"reportgen.readers.v1": "reader", "reportgen.analyses.v1": "analysis"}
_TYPES = {"reader": Reader, "analysis": Analysis}
# The layouts call these too. A plug-in need only write `title` and `methods`.
_DEFAULT_MACROS = {
    "mention": "{% macro mention(options) %}analysis “{{ title(options) }}”{% endmacro %}",
    "methods_title": "{% macro methods_title() %}{{ title(none) }}{% endmacro %}",
    "brief_methods": (
        "{% macro brief_methods(options, rs) %}{{ methods(options, rs) }}{% endmacro %}"
    ),
}


@dataclass(frozen=True)
class Plugin:
    """Describes a plug-in as a report records it."""

    role: Role
    name: str
    package: str
    version: str

    def __str__(self) -> str:
        return f"{self.role} {self.name!r} of the plug-in {self.package} {self.version}"

    def broken(self, cause: object) -> ReportgenError:
        return ReportgenError(f"the {self} is broken ({cause}). Upgrade or uninstall it.")


@cache
def _entries() -> dict[Plugin, EntryPoint]:
    every = entry_points()
    return {
        Plugin(role, entry.name, entry.dist.name, entry.dist.version): entry
        for group, role in _GROUPS.items()
        for entry in sorted(every.select(group=group), key=lambda one: (one.name, one.value))
        if entry.dist
    }


def installed(role: Role) -> dict[str, Plugin]:
    """Returns the plug-ins by name, without loading any."""
    return {plugin.name: plugin for plugin in _entries() if plugin.role == role}


def load(plugin: Plugin) -> Any:
    """Returns the plug-in's `Reader` or `Analysis`, or raises `ReportgenError`."""
    for other in _entries():
        if other != plugin and (other.role, other.name) == (plugin.role, plugin.name):
            raise plugin.broken(f"{other.package} has taken the same name")
    try:
        loaded = _entries()[plugin].load()
    except (Exception, SystemExit) as error:
        raise plugin.broken(f"{type(error).__name__}: {error}") from error
    if not isinstance(loaded, _TYPES[plugin.role]):
        raise plugin.broken(f"it is no reportgen.plugins.{plugin.role.title()}")
    return loaded


def working(role: Role) -> Iterator[tuple[Plugin, Any]]:
    """Yields each plug-in that loads, with its `Reader` or `Analysis`."""
    for plugin in installed(role).values():
        try:
            loaded = load(plugin)
        except ReportgenError:
            continue
        yield plugin, loaded


def macros_in(template: str) -> set[str]:
    """Returns the names of the macros that a template's text defines."""
    return set(re.findall(r"\{%[-+]?\s*macro\s+(\w+)", template))


def template_source(name: str) -> tuple[str, str, None] | None:
    """Gives Jinja the text and the file of analyses/KIND.md.j2, if a plug-in has that kind."""
    for plugin, analysis in working("analysis"):
        if name == f"analyses/{plugin.name}.md.j2":
            text = Path(analysis.template).read_text(encoding="utf-8")
            own = macros_in(text)
            defaults = (source for macro, source in _DEFAULT_MACROS.items() if macro not in own)
            return "\n".join([text, *defaults]), str(analysis.template), None
    return None


def cited_works(make: Callable[..., _Work]) -> dict[str, _Work]:
    """Returns the works of all plug-ins by their keys, passing over a faulty file of them."""
    found: dict[str, _Work] = {}
    for _, analysis in working("analysis"):
        with suppress(OSError, ValueError, TypeError):
            found |= works_of(analysis, make)
    return found


def works_of(analysis: Analysis[Any], make: Callable[..., _Work]) -> dict[str, _Work]:
    """Returns the works that one plug-in cites, each made from the keys of its entry."""
    text = Path(analysis.references).read_text(encoding="utf-8") if analysis.references else ""
    return {key: make(**entry) for key, entry in tomllib.loads(text).items()}


def _is_template(file: str, plugin: Plugin, analysis: Analysis[Any]) -> bool:
    """Jinja knows a template by its file while parsing it, and by its name while running it."""
    return file == str(analysis.template) or file.endswith(f"analyses/{plugin.name}.md.j2")


@contextmanager
def blaming_plugins() -> Iterator[None]:
    """Reports a failure in a plug-in's code or template as the plug-in's, and not as our bug."""
    try:
        yield
    except ReportgenError:
        raise
    except Exception as error:
        places = [
            (frame.f_globals.get("__name__") or "", frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, TemplateSyntaxError):
            places.append(("", error.filename or "", error.lineno))
        cause = f"{type(error).__name__}: {error}"
        for module, file, line in reversed(places):
            for plugin, loaded in (*working("analysis"), *working("reader")):
                if module.partition(".")[0] == _entries()[plugin].module.partition(".")[0]:
                    raise plugin.broken(f"{file}:{line}: {cause}") from error
                if isinstance(loaded, Analysis) and _is_template(file, plugin, loaded):
                    raise plugin.broken(f"{loaded.template}: {cause}") from error
        raise
