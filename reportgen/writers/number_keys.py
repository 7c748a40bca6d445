"""The numbers that an author's own text can quote by key, printed as the document prints them."""

from collections.abc import Iterator
from typing import Any

from reportgen.document import formats
from reportgen.names import slug

_SCOPE_KEYS = ("hypothesis", "dataset", "measure")
_ROW_KEYS = ("algorithm", "class", "a", "b", "rule", "start")
_SHARES = (
    "share",
    "level",
    "power",
    "within_2",
    "unchanged",
    "same_rank",
    "first_rank",
    "detectable_",
)
_PARAMETERS = ("alpha", "beta", "p0", "p1", "gamma0", "distance", "shift", "max_slowdown")
_TWO_DECIMALS = ("mean_ranks", "borda", "critical_difference", "tau_mean", "tau_interval")
_WORDS = ("verdict", "baseline", "candidate", "control")
_LEFT_OUT = ("instances", "relations", "optima", "by_gamma0", "most_slowed", "wrong_answers")
_COUNTED = ("newly_unsolved", "newly_solved", "wrong", "not_run", "only_candidate")


def _format(name: str, value: float, result: dict[str, Any]) -> str:
    if "p_value" in name or name.startswith(("p_established", "p_holm")):
        return formats.p_value(value, result.get("alpha", 0.05))
    if name in _PARAMETERS:
        return formats.exact(value)
    if name in _TWO_DECIMALS:
        return formats.two_decimals(value)
    if any(word in name for word in _SHARES) or (name == "interval" and "p0" in result):
        return formats.percent(value, *[result["p0"]] if "p0" in result else [])
    if "max_slowdown" in result and name in ("ratio", "sgm_ratio", "interval"):
        return formats.ratio(value, 1 + result["max_slowdown"])
    return formats.number(value)


def _flatten(key: str, name: str, value: Any, result: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if name in _LEFT_OUT or isinstance(value, bool):
        return
    if isinstance(value, int | float):
        yield key, _format(name, value, result)
    elif isinstance(value, str) and name in _WORDS:
        yield key, value.replace("_", " ") if name == "verdict" else value
    elif isinstance(value, dict):
        by_name = set(value) == set(result.get("compared", ()))
        for inner, item in value.items():
            yield from _flatten(f"{key}/{slug(inner)}", name if by_name else inner, item, result)
    elif name in _COUNTED and isinstance(value, list):
        yield key, formats.number(len(value))
    elif name.endswith("interval") and value and isinstance(value[0], float):
        yield from _flatten(f"{key}/low", name, value[0], result)
        yield from _flatten(f"{key}/high", name, value[1], result)
    elif isinstance(value, list):
        for row in (row for row in value if isinstance(row, dict)):
            names = [slug(str(row[part])) for part in _ROW_KEYS if part in row]
            yield from _flatten("/".join([key, *names]), "", row, result)


def number_keys(content: dict[str, Any]) -> dict[str, str]:
    """From the content of results.json. Names that share a key are told apart by a number."""
    found = [(f"data/{key}", formats.number(content["data"][key])) for key in ("instances", "runs")]
    for name, analysis in content["analyses"].items():
        for result in analysis["results"]:
            scope = [result[key] for key in _SCOPE_KEYS if result.get(key)]
            key = "/".join(map(slug, [name, *scope[: 1 if "hypothesis" in result else None]]))
            found += _flatten(key, "", result, result)
    numbers: dict[str, str] = {}
    for key, text in found:
        unique, count = key, 1
        while unique in numbers:
            count += 1
            unique = f"{key}-{count}"
        numbers[unique] = text
    return numbers
