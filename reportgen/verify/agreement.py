"""Comparing what a report states with what was recomputed."""

import csv
import difflib
import io
import math
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

from reportgen.engine.results import fields_of
from reportgen.engine.results_file import as_json

RELATIVE_TOLERANCE = 1e-6
# Differences of nearly equal numbers, such as a mean gain of 0, agree only to this.
_ZERO = 1e-13
_CLAIM = re.compile(
    r"[−<>]?\s?\d+(?:[.,]\d+)*%?|\b(?:not |no )?(?:refuted|established|pass(?:es)?|fails?"
    r"|inconclusive|better|worse|faster|slower|significant(?:ly)?)\b",
    re.IGNORECASE,
)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _close(stated: float, computed: float, is_p_value: bool = False) -> bool:
    floor = 1e-300 if is_p_value else _ZERO
    try:
        return math.isclose(stated, computed, rel_tol=RELATIVE_TOLERANCE, abs_tol=floor)
    except OverflowError:
        return False


def result_differences(
    stated: Any, computed: Any, path: str = "", complete: bool = True
) -> Iterator[str]:
    """Unless `complete`, keys that a later release added may be absent."""
    if isinstance(stated, dict) and isinstance(computed, dict):
        for key in stated:
            if key in computed:
                yield from result_differences(stated[key], computed[key], f"{path}/{key}", complete)
            else:
                yield f"{path}/{key} does not follow from the spec"
        yield from (
            f"{path}/{key} is missing" for key in computed if complete and key not in stated
        )
    elif isinstance(stated, list) and isinstance(computed, list) and len(stated) == len(computed):
        for index, pair in enumerate(zip(stated, computed, strict=True)):
            yield from result_differences(*pair, f"{path}/{index}", complete)
    elif _is_number(stated) and isinstance(computed, float):
        if not _close(stated, computed, bool(re.search(r"[/_]p_\w+$", path))):
            yield f"{path} is {stated!r}, but recomputes as {computed!r}"
    elif stated != computed or isinstance(stated, bool) != isinstance(computed, bool):
        yield f"{path} is {str(stated)[:80]}, but recomputes as {str(computed)[:80]}"


def count_values(content: Any) -> int:
    if isinstance(content, dict | list):
        return sum(map(count_values, content.values() if isinstance(content, dict) else content))
    return 1


def adopt_rounding(computed: Any, stated: Any) -> Any:
    """Takes over each stated number that agrees, so that both machines print the same digits."""
    if isinstance(computed, float):
        return float(stated) if _is_number(stated) and _close(stated, computed) else computed
    if isinstance(computed, dict) and isinstance(stated, dict):
        return {key: adopt_rounding(value, stated.get(key)) for key, value in computed.items()}
    if (
        isinstance(computed, list | tuple)
        and isinstance(stated, list)
        and len(stated) == len(computed)
    ):
        return type(computed)(map(adopt_rounding, computed, stated))
    if is_dataclass(computed) and isinstance(stated, dict) and as_json(computed) != stated:
        for key, name in ((one.key, one.attribute) for one in fields_of(computed)):
            object.__setattr__(
                computed, name, adopt_rounding(getattr(computed, name), stated.get(key))
            )
    return computed


def tables_agree(stated: bytes, computed: bytes) -> bool:
    def cells_agree(a: str, b: str) -> bool:
        try:
            return a == b or _close(float(a), float(b))
        except ValueError:
            return False

    try:
        rows = zip(*(csv.reader(io.StringIO(c.decode())) for c in (stated, computed)), strict=True)
        return stated == computed or all(
            cells_agree(*c) for row in rows for c in zip(*row, strict=True)
        )
    except (ValueError, csv.Error):
        return False


def _excerpts(seen: str, expected: str) -> str:
    start = next((i for i, (a, b) in enumerate(zip(seen, expected, strict=False)) if a != b), 0)

    def around(text: str) -> str:
        cut = text[max(0, start - 50) : start + 70].strip().replace("\t", " | ")
        return f"“{'…' * (start > 50)}{cut}{'…' * (len(text) > start + 70)}”"

    if seen and expected:
        return f"{around(seen)} should read {around(expected)}"
    return f"{around(seen)} was added" if seen else f"{around(expected)} is missing"


def passage_differences(seen: list[str], expected: list[str]) -> Iterator[str]:
    for tag, a, b, c, d in difflib.SequenceMatcher(None, seen, expected).get_opcodes():
        for offset in range(max(b - a, d - c) if tag != "equal" else 0):
            yield _excerpts(
                *(part[offset] if offset < len(part) else "" for part in (seen[a:b], expected[c:d]))
            )


def compare_wordings(
    seen: list[str], expected: list[str], names: list[str]
) -> tuple[list[str], list[str]]:
    """For text that other templates wrote: the false passages, and those that cannot be judged.

    A passage is false if it is worded like one of ours but for its numbers, verdicts or names.
    """
    named = "|".join(rf"(?<!\w){re.escape(n)}(?!\w)" for n in sorted(names, key=len, reverse=True))

    def shape(passage: str) -> str:
        return _CLAIM.sub("#", re.sub(named, "#", claims(passage)))

    def claims(passage: str) -> str:
        return re.sub(
            r"(Table|Figure|Section|Appendix) [\dA-Z][\d.]*|\[[\d, ]{1,12}\]|^[\dA-Z][\d.]* ",
            "",
            passage,
        )

    ours = {claims(passage) for passage in expected}
    theirs = {claims(passage) for passage in seen}
    unused = {shape(p): p for p in expected if claims(p) not in theirs}
    false, unjudged = [], []
    for passage in seen:
        if claims(passage) not in ours and not passage.startswith("[style sheet"):
            twin = unused.get(shape(passage))
            if twin:
                false.append(_excerpts(passage, twin))
            else:
                unjudged.append(passage)
    return false, unjudged
