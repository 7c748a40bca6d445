"""How the levels of factors are printed."""

from reportgen.document import formats
from reportgen.document.tables import Column

_SWITCHES = {
    **dict.fromkeys(("on", "yes", "y", "true", "1", "with", "x", "✓"), "✓"),
    **dict.fromkeys(("off", "no", "n", "false", "0", "without", ""), formats.NONE),
}
_MOST_LETTERS = 10  # of a number, such as a sampled learning rate


def shown(level: str) -> str:
    try:
        is_long = len(level) > _MOST_LETTERS
        return formats.number(float(level), 3) if is_long else level or "blank"
    except ValueError:
        return level


def setting(factor: str, level: str) -> str:
    return f"{factor} = {shown(level)}"


def column_of(factor: str, levels: list[str]) -> Column:
    """A factor that is only on or off gets ticks."""
    marks = {level: _SWITCHES.get(level.casefold()) for level in levels}
    if len(marks) == 2 and set(marks.values()) == {"✓", formats.NONE}:
        return Column(factor, [marks[level] for level in levels])
    return Column(factor, [level and shown(level) for level in levels])
