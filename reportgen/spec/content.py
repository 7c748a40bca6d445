"""Looking into a spec before it is validated, so that a check can run beside other mistakes."""

from collections.abc import Iterator
from typing import Any

from reportgen.errors import KeyPath, suggestion
from reportgen.names import clean
from reportgen.spec.fields import as_list

Faults = Iterator[tuple[KeyPath, str]]
Content = dict[str, Any]


def mapping(value: Any) -> Content:
    return value if isinstance(value, dict) else {}


def entries(content: Content, key: str, bare: str) -> list[tuple[KeyPath, Content]]:
    return [
        ((key, index), {bare: entry} if isinstance(entry, str) else mapping(entry))
        for index, entry in enumerate(as_list(content.get(key) or []))
    ]


def names_in(value: Any) -> list[str]:
    items = list(value) if isinstance(value, dict) else as_list(value)
    return [clean(item) for item in items if isinstance(item, str)]


def unknown(path: KeyPath, entry: Content, key: str, what: str, known: list[str]) -> Faults:
    for index, name in enumerate(names_in(entry.get(key))):
        if name not in known:
            step = name if isinstance(entry[key], dict) else index
            yield (
                (*path, key, step),
                f"{key}: there is no {what} {name!r}. {suggestion(name, known)}",
            )


def repeats(named: list[tuple[KeyPath, Any]], what: str, remedy: str) -> Faults:
    seen = set()
    for path, value in named:
        for name in names_in(value):
            if name in seen:
                yield path, f"{what} {name!r} is there twice. {remedy}"
            seen.add(name)
