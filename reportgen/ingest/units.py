"""The units that files state. Nothing is converted, so they must agree."""

import re

from reportgen.ingest.roles import Binding, Roles
from reportgen.readers.table import Table
from reportgen.spec.experiment import Experiment

_SUFFIX = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]$")
# Only these are compared: the brackets in `k-NN (k=1)` hold no unit.
_SPELLINGS = (
    "ns nanosecond",
    "us µs μs microsecond",
    "ms msec millisecond",
    "s sec second",
    "min minute",
    "h hr hour",
    "b byte",
    "kb kib",
    "mb mib",
    "gb gib",
    "mm",
    "cm",
    "km",
)
_KNOWN = {word: spellings for spellings in _SPELLINGS for word in spellings.split()}


def split_unit(header: str) -> tuple[str, str]:
    match = _SUFFIX.search(header)
    return (header[: match.start()], match[1]) if match else (header, "")


def _known(unit: str) -> str | None:
    word = unit.strip("()[]. ").lower()
    return _KNOWN.get(word) or _KNOWN.get(word.removesuffix("s"))


def _stated(table: Table, binding: Binding) -> str:
    column = binding.columns[0]
    if table.units and column < len(table.units) and table.units[column]:
        return table.units[column]
    # The B of `tabu (B)` is part of the algorithm's name.
    is_name = split_unit(binding.captures.get("algorithm", ""))[1]
    return "" if is_name else split_unit(table.headers[column])[1]


def check_units(spec: Experiment, tables: list[Roles]) -> None:
    for name, measure in spec.measures.items():
        first, where = measure.unit or "", "the spec"
        for roles in tables:
            for binding in roles.bound.get(name, []):
                table = roles.table
                header, unit = table.headers[binding.columns[0]], _stated(table, binding)
                if _known(unit) and not _known(first):
                    first, where = unit, f"column {header!r} of {table.origin.name}"
                elif _known(unit) and _known(unit) != _known(first):
                    raise table.fault(
                        None,
                        f"column {header!r} is in {unit}, but {where} has {name!r} in {first}. "
                        "Nothing is converted, so use one unit throughout.",
                    )
