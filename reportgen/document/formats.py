"""How numbers are printed. Rounding never moves a number across the mark that it is judged by."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

NONE = "–"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _fixed(value: float, decimals: int) -> str:
    text = f"{value:,.{decimals}f}"
    return (text.lstrip("-") if not text.strip("-0.,") else text).replace("-", "−")


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - int(f"{value:.{digits - 1}e}".split("e")[1]))


def _special(value: Any) -> str | None:
    if value is None or value != value:
        return NONE
    return {math.inf: "∞", -math.inf: "−∞"}.get(value)


def number(value: Any, digits: int = 4) -> str:
    """Rounds to significant digits, but keeps all of the whole part."""
    if special := _special(value):
        return special
    if value == round(value) and abs(value) < 1e12:
        return _fixed(value, 0)
    if 1e-4 <= abs(value) < 1e12:
        return _fixed(value, _decimals(value, digits))
    mantissa, exponent = f"{value:.{max(digits - 2, 1)}e}".split("e")
    return f"{mantissa.replace('-', '−')}\xa0×\xa010{str(int(exponent)).translate(_SUPERSCRIPT)}"


def exact(value: Any) -> str:
    """Prints a parameter or a recorded value as it was given."""
    if special := _special(value):
        return special
    if value and not 1e-6 <= abs(value) < 1e15:
        return number(value, 6)
    return f"{float(f'{value:.10g}'):,.10f}".rstrip("0").rstrip(".").replace("-", "−")


def two_decimals(value: Any) -> str:
    return _special(value) or _fixed(value, 2)


def _side(value: float, mark: float) -> int:
    return 0 if math.isclose(value, mark, rel_tol=1e-12) else 1 if value > mark else -1


def _enough_decimals(value: float, least: int, marks: Iterable[float]) -> int:
    marks = list(marks)
    for decimals in range(least, least + 10):
        if all(_side(round(value, decimals), mark) == _side(value, mark) for mark in marks):
            break
    return decimals


def p_value(value: Any, alpha: float = 0.05) -> str:
    if value is None:
        return NONE
    floor = min(1e-4, 10 ** math.floor(math.log10(alpha)))
    if value < floor:
        return f"<\xa0{exact(floor)}"
    if value > 0.99:
        return "1" if value == 1 else ">\xa00.99"
    return _fixed(value, _enough_decimals(value, _decimals(value, 2), [alpha]))


def p_equals(value: float, alpha: float = 0.05) -> str:
    """Prints what follows the letter p."""
    text = p_value(value, alpha)
    return f"\xa0{text}" if text[0] in "<>" else f"\xa0=\xa0{text}"


def percent(share: Any, *marks: float) -> str:
    """A share of a whole: only all is 100%, and only none is 0%."""
    if share is None:
        return NONE
    is_near_mark = any(abs(mark - share) < 0.001 for mark in marks)
    if (0 < share < 0.0005 or 0.9995 < share < 1) and not is_near_mark:
        return "<\xa00.1%" if share < 0.5 else ">\xa099.9%"
    scaled = 100 * share
    return _fixed(scaled, _enough_decimals(scaled, 0, [0, 100, *(100 * m for m in marks)])) + "%"


def exact_percent(share: float) -> str:
    return exact(100 * share) + "%"


def relative(value: Any, digits: int = 3) -> str:
    """Prints a relative difference, which may be tiny, negative or infinite."""
    return _special(value) or number(float(f"{100 * value:.12g}"), digits) + "%"


def ratios(values: Sequence[Any], *marks: float) -> list[str]:
    """Prints ratios, all with the same decimals."""
    if not all(value is not None and 1e-4 <= value < 1e12 for value in values):
        return list(map(number, values))
    least = max(2, *(_decimals(value, 2) for value in values))
    decimals = max(_enough_decimals(value, least, [1, *marks]) for value in values)
    return [_fixed(value, decimals) for value in values]


def ratio(value: Any, *marks: float) -> str:
    return ratios([value], *marks)[0]


def factor(value: Any, resolution: float) -> str:
    """Prints a ratio in a column in which some lie only `resolution` away from 1."""
    if value is None or not 0.1 <= value < 10:
        return number(value, 3)
    return _fixed(value, min(10, max(2, _decimals(resolution, 2))))


def supported(value: Any, interval: Sequence[float] | None, factor: float = 1) -> str:
    """Prints an estimate or an end, times `factor`, to two digits of the interval's width.

    What is not 0 never prints as 0, since its sign may be the finding.
    """
    if special := _special(value):
        return special
    value, width = (
        factor * float(value),
        abs(factor * (interval[1] - interval[0])) if interval else 0,
    )
    if not (1e-4 <= width < 1e12 and width > 1e-5 * abs(value)):
        return number(value, 3)
    decimals = _decimals(width, 2)
    return number(value, 1) if value and not round(value, decimals) else _fixed(value, decimals)


def digits_apart(values: Iterable[float | None]) -> int:
    """Gives the significant digits at which values that are not ties print differently."""
    distinct = {float(f"{value:.12g}") for value in values if value is not None}
    enough = (d for d in range(4, 12) if len({number(v, d) for v in distinct}) == len(distinct))
    return next(enough, 12)


def aligned(values: Any, resolution: float | None = None) -> Callable[[Any], str]:
    """Gives one format for a column, with the decimals that tell its values apart."""
    finite = np.asarray(values, dtype=float).ravel()
    finite = finite[np.isfinite(finite)]
    sizes = np.abs(finite[finite != 0])
    if not len(sizes) or np.all(finite == np.round(finite)):
        return number
    largest = float(sizes.max())
    spread = resolution or float(np.ptp(finite)) or largest
    decimals = max(_decimals(largest, 4), _decimals(max(spread, 1e-9 * largest), 2))
    if not resolution:
        decimals = max(decimals, _decimals(float(sizes.min()), 2))
    if decimals > 7 or largest * 10**decimals > 1e12:
        return lambda value: number(value, min(10, max(4, 3 + int(math.log10(largest / spread)))))
    while decimals and np.allclose(np.round(finite, decimals - 1), finite, rtol=1e-13, atol=0):
        decimals -= 1
    return lambda value: _special(value) or _fixed(value, decimals)


def bracketed(each: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda pair: NONE if pair is None else f"[{each(pair[0])}, {each(pair[1])}]"


def degrees(df: Sequence[float]) -> str:
    """Prints degrees of freedom, in which a thousands separator would read as a third number."""
    return "(" + ",\xa0".join(number(value, 3).replace(",", "") for value in df) + ")"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def series(items: Iterable[Any], most: int = 12, word: str = "and") -> str:
    texts = list(map(str, items))
    if len(texts) > most + 1:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def order(tiers: Sequence[Sequence[str]]) -> str:
    return " ≻ ".join("{" + ", ".join(tier) + "}" if len(tier) > 1 else tier[0] for tier in tiers)
