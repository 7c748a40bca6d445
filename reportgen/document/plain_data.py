"""What templates get: copies and read-only views, with no method that has a side effect."""

import inspect
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel

Reads = list[tuple[object, str]]  # records, and the attributes that were read from them


class View:
    """What a result or a part of the spec holds and can tell."""

    def __init__(self, record: object, reads: Reads) -> None:
        self._record, self._reads = record, reads

    def __getattr__(self, name: str) -> Any:
        record, cls = self._record, type(self._record)
        owner = next((base for base in cls.__mro__ if name in vars(base)), cls)
        if name.startswith("_") or owner is BaseModel:
            raise AttributeError(name)
        value = getattr(record, name)
        if inspect.ismethod(value):  # our own, of a frozen record: it only looks things up
            return lambda *given: plain_data(value(*map(_unwrapped, given)), self._reads)
        if callable(value):
            raise AttributeError(name)
        self._reads.append((record, name))
        return plain_data(value, self._reads)

    def __eq__(self, other: object) -> bool:
        return self._record is _unwrapped(other) or self._record == _unwrapped(other)

    def __hash__(self) -> int:
        return hash(type(self._record))

    def __str__(self) -> str:
        return str(self._record)


def _unwrapped(value: object) -> object:
    return value._record if isinstance(value, View) else value


def plain_data(value: Any, reads: Reads) -> Any:
    """Anything but numbers, text, containers and records becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: plain_data(item, reads) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(plain_data(item, reads) for item in value)
    if isinstance(value, list | set | frozenset):
        return [plain_data(item, reads) for item in value]
    return View(value, reads) if is_dataclass(value) or isinstance(value, BaseModel) else None
