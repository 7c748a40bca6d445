"""Comparing the passages of a report with those that this release writes."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from reportgen.document.printed_numbers import NUMBER, PrintedNumber, without_references

_HEADING_NUMBER = re.compile(r"^(?:\d+|[A-Z](?=\.\d| [A-Z]))(?:\.\d+)* (?=\D*$)")

_Shape = tuple[str, str]  # the header of a table's row, and the text without what it claims


def _excerpts(seen: str, expected: str) -> str:
    start = next((i for i, (a, b) in enumerate(zip(seen, expected, strict=False)) if a != b), 0)

    def around(text: str) -> str:
        cut = text[max(0, start - 50) : start + 70].strip().replace("\t", " | ")
        return f"“{'…' * (start > 50)}{cut}{'…' * (len(text) > start + 70)}”"

    if seen and expected:
        return f"{around(seen)} should read {around(expected)}"
    return f"{around(seen)} was added" if seen else f"{around(expected)} is missing"


def differences(seen: list[str], expected: list[str]) -> Iterator[str]:
    for tag, a, b, c, d in difflib.SequenceMatcher(None, seen, expected).get_opcodes():
        for offset in range(max(b - a, d - c) if tag != "equal" else 0):
            yield _excerpts(
                *(part[offset] if offset < len(part) else "" for part in (seen[a:b], expected[c:d]))
            )


def _bare(passage: str) -> str:
    text = without_references(passage)
    return text if "\t" in text else _HEADING_NUMBER.sub("", text)


class Rewording:
    """Judges passages that another release or an author's templates wrote."""

    def __init__(self, expected: list[str], terms: list[str]) -> None:
        """`terms` are the names and verdicts that a passage may claim."""
        longest_first = sorted(terms, key=len, reverse=True)
        self._term = re.compile("|".join(rf"(?<!\w){re.escape(t)}(?!\w)" for t in longest_first))
        self._bare = set(map(_bare, expected))
        self._headers = Counter(passage for passage in expected if passage.startswith("\t"))
        self._by_shape = self._shapes(expected)

    def _shapes(self, passages: list[str]) -> dict[_Shape, list[str]]:
        shapes, header = defaultdict(list), ""
        for passage in passages:
            is_row = "\t" in passage
            header = passage if passage.startswith("\t") else header if is_row else ""
            # In a table, the names tell the rows apart.
            text = _bare(passage) if is_row else self._term.sub("§", _bare(passage))
            shapes[header, NUMBER.sub("#", text)].append(passage)
        return shapes

    def _agree(self, seen: str, expected: str) -> bool:
        texts = _bare(seen), _bare(expected)
        terms = [self._term.findall(text) for text in texts]
        numbers = [map(PrintedNumber.of, NUMBER.findall(self._term.sub("§", t))) for t in texts]
        return terms[0] == terms[1] and all(
            a.stands_for(b.value, b.step) for a, b in zip(*numbers, strict=False)
        )

    def judge(self, seen: list[str]) -> tuple[list[str], list[str]]:
        """Finds the passages that read like ours but claim otherwise, and those unlike ours."""
        false, unjudged = [], []
        headers = Counter(passage for passage in seen if passage.startswith("\t"))
        for shape, passages in self._shapes(seen).items():
            ours = self._by_shape.get(shape, [])
            are_twins = len(ours) == len(passages) and headers[shape[0]] == self._headers[shape[0]]
            for index, passage in enumerate(passages):
                if _bare(passage) in self._bare or any(self._agree(passage, o) for o in ours[:200]):
                    continue
                if are_twins and not passage.startswith("["):
                    false.append(_excerpts(passage, ours[index]))
                else:
                    unjudged.append(passage)
        return false, unjudged

    def lacking(self, seen: list[str]) -> int:
        """Gives how many of our passages the report has in no such words."""
        theirs = self._shapes(seen)
        return sum(max(0, len(ours) - len(theirs[shape])) for shape, ours in self._by_shape.items())
