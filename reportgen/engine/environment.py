"""The circumstances of a build. None of them comes from a clock or names the user's machine."""

import platform
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from reportgen import __version__
from reportgen.engine.study import Study
from reportgen.plugins.installed import Plugin, installed
from reportgen.source_date import source_date
from reportgen.spec.paths import public_name
from reportgen.spec.whole import WholeSpec, as_content

FILE_KEYS = ("results", "instances", "templates", "font")


@dataclass(frozen=True, kw_only=True)
class Environment:
    date: str | None
    versions: dict[str, str]
    file_keys: dict[str, Any]  # the spec's keys that name files, as the appendix prints them


def _without_private_paths(entry: Any) -> Any:
    if isinstance(entry, list):
        return list(map(_without_private_paths, entry))
    if isinstance(entry, str):
        return public_name(entry)
    for key in {"columns", "where"} & set(entry):
        entry[key] = {name: v[0] if len(v) == 1 else v for name, v in entry[key].items()}
    return entry | {"path": public_name(entry["path"])} if "path" in entry else entry


def plugins_used(study: Study) -> list[Plugin]:
    """Returns the plug-ins that read a file or ran an analysis."""
    readers = {file.plugin for file in study.provenance.files}
    kinds = {outcome.kind for outcome in study.outcomes.values()}
    return [
        *(plugin for name, plugin in installed("reader").items() if name in readers),
        *(plugin for name, plugin in installed("analysis").items() if name in kinds),
    ]


def environment_of(study: Study) -> Environment:
    content, date = as_content(study.spec), source_date()
    results = (result for outcome in study.outcomes.values() for result in outcome.results)
    used = ["numpy", "scipy", "pandas", *(name for one in results for name in one.libraries)]
    libraries = {name: import_module(name).__version__ for name in dict.fromkeys(used)}
    libraries |= {plugin.package: plugin.version for plugin in plugins_used(study)}
    return Environment(
        date=study.spec.date or date,
        versions={"reportgen": __version__, "Python": platform.python_version(), **libraries},
        file_keys={
            key: _without_private_paths(content[key]) for key in FILE_KEYS if key in content
        },
    )


def shareable_content(spec: WholeSpec) -> dict[str, Any]:
    """Returns the spec without what names files or, if it is anonymous, people."""
    hidden = (*FILE_KEYS, "authors") if spec.anonymous else FILE_KEYS
    return {key: value for key, value in as_content(spec).items() if key not in hidden}
