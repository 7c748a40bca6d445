"""What templates get: copies and read-only views, with no method that has a side effect."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel

from reportgen.document.quoted import Origin, quoted

Origins = Callable[[object, str], Origin | None]  # of a record's attribute, if it is a result's


class View:
    """Shows what a result or a part of the spec holds and can tell."""

    def __init__(self, record: object, origins: Origins) -> None:
        self._record, self._origins = record, origins

    def __getattr__(self, name: str) -> Any:
        record, cls = self._record, type(self._record)
        owner = next((base for base in cls.__mro__ if name in vars(base)), cls)
        if name.startswith("_") or owner is BaseModel:
            raise AttributeError(name)
        value = getattr(record, name)
        if inspect.ismethod(value):  # our own, of a frozen record: it only looks things up
            return lambda *given: plain_data(value(*map(_unwrapped, given)), self._origins)
        if callable(value):
            raise AttributeError(name)
        return plain_data(value, self._origins, self._origins(record, name))

    def __eq__(self, other: object) -> bool:
        return self._record is _unwrapped(other) or self._record == _unwrapped(other)

    def __hash__(self) -> int:
        return hash(type(self._record))

    def __str__(self) -> str:
        return str(self._record)


def _unwrapped(value: object) -> object:
    return value._record if isinstance(value, View) else value


def plain_data(value: Any, origins: Origins, origin: Origin | None = None) -> Any:
    """Anything but numbers, text, containers and records becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
        if isinstance(value, list):
            return value
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int | float):
        return quoted(value, origin) if origin else value

    def inner(step: object, item: Any) -> Any:
        is_located = origin and not (isinstance(item, str) or is_dataclass(item))
        return plain_data(item, origins, origin.at(step) if origin and is_located else None)

    if isinstance(value, dict):
        return {key: inner(key, item) for key, item in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        items = [inner(*entry) for entry in enumerate(value)]
        return tuple(items) if isinstance(value, tuple) else items
    return View(value, origins) if is_dataclass(value) or isinstance(value, BaseModel) else None
