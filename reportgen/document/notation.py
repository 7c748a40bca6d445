"""How a measure's values are printed, given its `digits`, `percent` and `unit`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.document import formats

Format = Callable[[Any], str]

_MOST_DECIMALS = 6
_FINEST = 1e-7  # of a column's largest value
_WIDEST_RANGE = 1e4  # beyond this factor, no one number of decimals suits a column


def fixed(value: Any, decimals: int) -> str:
    """Print exactly this many decimals."""
    if value is None or not math.isfinite(value):
        return formats.number(value)
    return f"{round(float(value), decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def fixed_gap(value: Any, decimals: int) -> str:
    """Print a gap, which must not pass for a hit if it is none."""
    if value and value > 0 and round(float(value), decimals) == 0:
        return f"<\xa0{fixed(10**-decimals, decimals)}"
    return fixed_unless_lost(value, decimals)


def fixed_unless_lost(value: Any, decimals: int) -> str:
    """Print a value or a difference, which must not pass for 0 if it is not."""
    is_lost = value and round(float(value), decimals) == 0
    return formats.number(value, 1) if is_lost else fixed(value, decimals)


@dataclass(frozen=True)
class Notation:
    """Every method takes values as they are stored. `significant` yields to `digits`."""

    digits: int | None = None
    percent: bool = False
    unit: str | None = None

    @classmethod
    def of(cls, measure: Any) -> "Notation":
        return cls(measure.digits, measure.percent, measure.unit)

    @property
    def factor(self) -> int:
        return 100 if self.percent else 1

    def scaled(self, value: Any) -> Any:
        # 100 × 0.07 is 7.000000000000001, which would not print as a whole number.
        return float(f"{100 * value:.14g}") if self.percent and value is not None else value

    def bare(self, value: Any, significant: int = 4) -> str:
        """Print a value where the unit has been named already."""
        if self.digits is None:
            return formats.number(self.scaled(value), significant)
        return fixed(self.scaled(value), self.digits)

    def bare_difference(self, value: Any, significant: int = 3) -> str:
        if self.digits is None:
            return formats.number(self.scaled(value), significant)
        return fixed_unless_lost(self.scaled(value), self.digits)

    def _with_unit(self, text: str, for_percent: str) -> str:
        return text + (for_percent if self.percent else f"\xa0{self.unit}" if self.unit else "")

    def amount(self, value: Any, significant: int = 4) -> str:
        """Print a value in a sentence: 75.2%, or 3.1 s."""
        return self._with_unit(self.bare(value, significant), "%")

    def exact_amount(self, value: Any) -> str:
        """Print a parameter, such as a limit, as it was given."""
        return self._with_unit(formats.exact(self.scaled(value)), "%")

    def difference(self, value: Any, significant: int = 3) -> str:
        """Print a difference of values in a sentence: 1.3 percentage points, or 0.4 s."""
        text = self.bare_difference(value, significant)
        return self._with_unit(text, " percentage point" + ("" if text == "1" else "s"))

    def header(self, words: str) -> str:
        return f"{words} (%)" if self.percent else words

    def heading(self, label: str) -> str:
        """Name a measure with the unit in which its values are printed."""
        unit = "%" if self.percent else self.unit
        return label + ((f" in {unit}" if label.endswith(")") else f" ({unit})") if unit else "")

    def column(
        self, values: Any, resolution: float | None = None, is_difference: bool = False
    ) -> Format:
        """Choose one format for a column, whose header or caption names the unit."""
        if self.digits is not None:
            return self.bare_difference if is_difference else self.bare
        scaled = np.asarray(values, dtype=float) * self.factor
        each = formats.aligned(scaled, resolution and resolution * self.factor)
        return lambda value: each(self.scaled(value))

    def supported(self, values: Any, spread: float, is_difference: bool = False) -> Format:
        """Choose the decimals for a column of estimates: two digits of their uncertainty."""
        if self.digits is not None:
            return self.bare_difference if is_difference else self.bare
        sizes = np.abs(np.asarray(values, dtype=float).ravel()) * self.factor
        sizes, spread = sizes[np.isfinite(sizes) & (sizes > 0)], spread * self.factor
        if not len(sizes) or not 0 < spread < math.inf:
            return self.column(values)
        decimals = max(0, 1 - math.floor(math.log10(max(spread, _FINEST * sizes.max()))))
        is_wide = not is_difference and sizes.max() > _WIDEST_RANGE * sizes.min()
        if is_wide or decimals > _MOST_DECIMALS or sizes.max() >= 1e12:
            return lambda value: self.bare(value, 3)
        return lambda value: fixed_unless_lost(self.scaled(value), decimals)


def typical(spreads: Any) -> float:
    """Return the median of the spreads that are above 0, or else infinity."""
    spreads = np.asarray(spreads, dtype=float)
    known = spreads[np.isfinite(spreads) & (spreads > 0)]
    return float(np.median(known)) if len(known) else math.inf


PLAIN = Notation()
