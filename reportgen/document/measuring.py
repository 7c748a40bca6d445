"""Fitting the columns of a table to a page. Widths are in digits of the tables' type."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

PAGE_WIDTH = 104  # columns beyond the page's edge would vanish silently
DENSE_WIDTH = 129  # the same page in 7-point type, or two columns of a journal in 8-point type
COLUMN_GAP, TIGHT_GAP = 2.2, 1.5
PAD = "\u2007"  # a space as wide as a digit
_NARROWEST_TEXT = 16
_WIDEST_HEADER = 20
_LONGEST_WORDS = (math.inf, 40, 28, 20, _NARROWEST_TEXT)
_JOINTS = re.compile(r"(?<=[-_/.,;=+])")


def text_width(text: str) -> float:
    """Estimate the width in a Times-like face."""

    def width(character: str) -> float:
        if character in " \xa0.,:;/()[]-ijltfr":
            return 0.62
        if character in "mwMW%@&" or character > "\u2e80":
            return 1.9
        return 1.4 if character.isupper() or character in "<>=+−±≤≥×" else 1

    return sum(map(width, text))


def _filled(pieces: Sequence[str], width: float, space: str) -> list[str]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if text_width(joined := lines[-1] + space + piece) <= width:
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def pieces_of(word: str, width: float) -> list[str]:
    """A word that no line can hold is divided, after its punctuation if it has any."""
    parts = filter(None, _JOINTS.split(word))
    small = [piece for part in parts for piece in (part if text_width(part) > width else [part])]
    return _filled(small, width, "") if small else [word]


def _words(text: str) -> list[str]:
    """No line starts with a lone slash, or is only the p of "Holm p"."""
    return re.split(" (?!/ |p$)", text)


def wrap(text: str, width: float) -> list[str]:
    if text_width(text) <= width:
        return [text]
    return [piece for line in _filled(_words(text), width, " ") for piece in pieces_of(line, width)]


def _longest_word(text: str) -> float:
    return max(map(text_width, _words(text)))


@dataclass(frozen=True)
class Printed:
    """Holds a column as it is set. `None` among the cells marks the rows left out."""

    header: str
    cells: list[str | None]
    bold: list[bool]
    is_text: bool
    group: str | None = None
    is_p_value: bool = False
    sorts_as: Mapping[int, float] = field(default_factory=dict)
    word_limit: float = math.inf  # finite only where whole words would run off the page

    @cached_property
    def _longest_word(self) -> float:
        texts = [self.header, *(self.cells if self.is_text else ())]
        return max(_longest_word(text or "") for text in texts)

    @cached_property
    def widest(self) -> float:
        """The header may wrap between words; the cells do not."""
        word = min(_longest_word(self.header), self.word_limit)
        header = min(text_width(self.header) / 3, _WIDEST_HEADER)
        cells = max((text_width(cell or "") for cell in self.cells), default=0)
        # The widths of letters are only estimates, but those of digits are known.
        return max(math.ceil(max(word, header)), math.ceil(cells) if self.is_text else cells)

    @property
    def narrowest(self) -> float:
        """Text wraps between words, and numbers never."""
        word = math.ceil(min(self._longest_word, self.word_limit))
        return min(self.widest, max(_NARROWEST_TEXT, word)) if self.is_text else self.widest


def spans(columns: Sequence[Printed]) -> list[tuple[str | None, int]]:
    """List the headers above the columns, if any, each with the number that it spans."""
    if not any(column.group for column in columns):
        return []
    return [(group, len(list(run))) for group, run in groupby(c.group for c in columns)]


def least_widths(columns: Sequence[Printed], gap: float = COLUMN_GAP) -> list[float]:
    """Columns widen to hold the longest word of a header that spans them."""
    widths: list[float] = []
    for group, run in groupby(columns, lambda column: column.group):
        members = list(run)
        word = min(_longest_word(group or ""), members[0].word_limit)
        lacking = word + gap - sum(column.narrowest + gap for column in members)
        widths += [column.narrowest + max(0, lacking) / len(members) for column in members]
    return widths


def least_width(columns: Sequence[Printed], gap: float = COLUMN_GAP) -> float:
    return sum(least_widths(columns, gap)) + gap * len(columns)


def widths_within(columns: Sequence[Printed], room: float, gap: float = COLUMN_GAP) -> list[float]:
    """Spare room goes first to keeping cells on one line, and then headers."""
    widths = least_widths(columns, gap)
    for wanted in (
        [column.widest for column in columns],
        [min(text_width(column.header), _WIDEST_HEADER) for column in columns],
    ):
        spare = room - sum(widths) - gap * len(columns)
        lacking = [max(0, want - width) for want, width in zip(wanted, widths, strict=True)]
        share = min(1, max(0, spare) / sum(lacking)) if any(lacking) else 0
        widths = [width + share * lack for width, lack in zip(widths, lacking, strict=True)]
    return [width + 1e-6 for width in widths]  # so that rounding wraps nothing


def _bundles(columns: Sequence[Printed]) -> list[list[Printed]]:
    """Keep together a group, or a p-value and the columns that lead up to it."""
    bundles: list[list[Printed]] = []
    for group, run in groupby(columns, lambda column: column.group):
        if group:
            bundles.append(list(run))
            continue
        leading: list[Printed] = []
        for column in run:
            if column.is_p_value and not leading and bundles and bundles[-1][-1].is_p_value:
                bundles[-1].append(column)
            elif column.is_p_value:
                bundles.append([*leading, column])
                leading = []
            else:
                leading.append(column)
        bundles += [[column] for column in leading]
    return bundles


def _divisions(
    columns: Sequence[Printed], keys: int
) -> Iterator[tuple[list[Printed], list[list[Printed]]]]:
    """Give the keys, and the pieces in which the rest may be dealt out, from best to worst."""
    for is_bundled in (True, False):
        for limit in _LONGEST_WORDS:
            limited = [replace(column, word_limit=limit) for column in columns]
            rest = limited[keys:]
            yield limited[:keys], _bundles(rest) if is_bundled else [[column] for column in rest]


def _split(
    columns: Sequence[Printed], keys: int, page: float, gap: float
) -> Iterator[list[Printed]]:
    for leading, bundles in _divisions(columns, keys):
        room = page - least_width(leading, gap)
        widths = [least_width(bundle, gap) for bundle in bundles]
        if max(widths, default=0) <= room:
            break
    even = sum(widths) / math.ceil(sum(widths) / max(room, 1)) if bundles else 0
    part: list[Printed] = []
    used = 0.0
    for bundle, width in zip(bundles, widths, strict=True):
        if part and (used >= even or used + width > room):
            yield [*leading, *part]
            part, used = [], 0
        part += bundle
        used += width
    yield [*leading, *part]


def split(columns: Sequence[Printed], keys: int, widest: float) -> list[list[Printed]]:
    """Divide a table into parts of about equal width, each with the leading `keys` columns.

    They are set densely, up to `widest`, only if that makes them fewer.
    """
    roomy = list(_split(columns, keys, PAGE_WIDTH, COLUMN_GAP))
    if len(roomy) == 1:
        return roomy
    return min(roomy, list(_split(columns, keys, widest, TIGHT_GAP)), key=len)


@dataclass(frozen=True)
class Density:
    """Says how closely a table must be set to fit our own page."""

    name: str
    gap: float
    room: float

    @property
    def scale(self) -> float:
        return PAGE_WIDTH / self.room


ROOMY = Density("roomy", COLUMN_GAP, PAGE_WIDTH)
TIGHT = Density("tight", TIGHT_GAP, 114)
_DENSITIES = (ROOMY, TIGHT, Density("dense", TIGHT_GAP, DENSE_WIDTH))


def density(columns: Sequence[Printed]) -> Density:
    fitting = (one for one in _DENSITIES if least_width(columns, one.gap) <= one.room)
    return next(fitting, _DENSITIES[-1])
