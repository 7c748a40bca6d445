"""The text that a reader sees, from HTML and from the pages of a PDF."""

import hashlib
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate, groupby
from typing import Any

from reportgen.document.formats import counted
from reportgen.document.templates import Templates
from reportgen.document.tree import Document, Inline
from reportgen.writers.html import HtmlWriter
from reportgen.writers.html_tables import MARKED

MARGIN_CHARACTERS = 120

_INLINE = {"a", "b", "i", "em", "strong", "code", "span", "sub", "sup", "td", "th", "wbr"}
_CAN_HIDE = {"script", "template", "noscript", "iframe", "object", "embed", "dialog", "link", "svg"}
_OUR_SCRIPT = '<script id="reportgen">'
_GENERATED_RULES = re.compile(r'@font-face \{[^{}]*\}\n|:root \{ --text-fonts: [\w", ]*; \}\n')
_HEADER = "\t"  # opens the passage of a table's header row, which a PDF repeats on each page
_BOLD = "**"  # around the bold text of a cell
_SPANNED = "‹"  # fills each further column that a header spans
_HEAVY, _LIGHT = "\x0e", "\x0f"  # in the text of a PDF's page, where its type changes weight
_WIDEST_SPAN = 1000  # as in browsers
# Fonts, hyphenation and bidirectional text change the rest on its way into a PDF.
_NOT_COMPARED = re.compile(r"[^a-z0-9α-ω.,%<>=≤≥+−∞-]")


class PageReader(HTMLParser):
    """Collects the downloads, and one passage for each paragraph, heading or table row."""

    def __init__(self, html: str, for_screen: bool) -> None:
        super().__init__()
        self.for_screen = for_screen
        self.passages: list[str] = []
        self.downloads: list[tuple[str, str]] = []
        self._open: list[str] = []
        self._is_header = self._in_our_script = False
        self._in_marked_table, self._span = False, 1
        self._has_our_script = _OUR_SCRIPT in html
        self.feed(html)
        self.close()
        self._flush("")

    def _flush(self, tag: str) -> None:
        text, self._open = "".join(self._open), []
        if tag == "style":
            digest = hashlib.sha256(_GENERATED_RULES.sub("", text).encode()).hexdigest()
            self._note(f"style sheet {digest[:16]}")
        elif self._in_our_script:
            self._note(f"script {hashlib.sha256(text.encode()).hexdigest()[:16]}")
        elif text.strip() and (self.for_screen or tag != "title"):
            cells = (" ".join(cell.split()) for cell in text.removesuffix("\0").split("\0"))
            self.passages.append(_HEADER * self._is_header + "\t".join(cells))
        self._is_header = self._in_our_script = False

    def _note(self, text: str) -> None:
        """Record what is not text, but decides what a browser shows."""
        if self.for_screen:
            self.passages.append(f"[{text}]")

    def _mark(self, tag: str, attributes: dict[str, str | None]) -> None:
        """Record what a table says by its look. Before release 1.2.0, no report did."""
        if tag == "table":
            self._in_marked_table = MARKED in attributes
        if gaps := attributes.get("data-gaps"):
            self._note(f"gaps {hashlib.sha256(gaps.encode()).hexdigest()[:16]}")
        if self._in_marked_table and tag in ("b", "strong"):
            self._open.append(_BOLD)
        elif self._in_marked_table and tag in ("td", "th"):
            span = re.match(r"\s*\+?0*(\d{1,9})", attributes.get("colspan") or "")
            self._span = min(int(span[1]), _WIDEST_SPAN) if span else 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag not in _INLINE:
            self._flush(tag)
        self._is_header |= tag == "th"
        self._mark(tag, attributes)
        if self.get_starttag_text() == _OUR_SCRIPT:
            self._in_our_script = True
            return
        if self._has_our_script and any(name.startswith("on") for name in attributes):
            self._note(f"<{tag}> that runs a script")
        if tag == "img":
            self._note(f"image: {attributes.get('alt')}")
        is_sized = tag == "img" and re.fullmatch(r"width:[\d.]+em", attributes.get("style") or "")
        if tag in _CAN_HIDE or "hidden" in attributes or ("style" in attributes and not is_sized):
            self._note(f"<{tag}> that can hide or change text")
        if name := attributes.get("download"):
            self.downloads.append((name, attributes.get("href") or ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._open.append("\0" + f"{_SPANNED}\0" * (self._span - 1))
            self._span = 1
        elif self._in_marked_table and tag in ("b", "strong"):
            self._open.append(_BOLD)
        elif tag not in _INLINE:
            self._flush(tag)
            self._in_marked_table &= tag != "table"

    def handle_data(self, data: str) -> None:
        self._open.append(data)


def document_text(
    document: Document, templates: Templates, for_screen: bool, downloads: list[str]
) -> list[str]:
    """Return the passages of a report, without drawing anything."""
    links = dict.fromkeys(downloads if for_screen else (), b"")
    html = HtmlWriter(document, templates, for_screen, downloads=links).write()
    return PageReader(html, for_screen).passages


def unmarked(passages: list[str]) -> list[str]:
    """Return the passages as releases before 1.2.0 recorded them, without bold marks or spans."""
    rows = (re.sub(r"(?<![^\t])\*\*([^\t]*)\*\*(?![^\t])", r"\1", text) for text in passages)
    return [text.replace(f"\t{_SPANNED}", "") for text in rows]


def pdf_page_text(page: Any) -> str:
    """Extract the text of a pypdf page, with a sign wherever its weight changes."""
    pieces: list[str] = []

    def collect(text: str, _matrix: Any, _text_matrix: Any, font: Any, _size: Any) -> None:
        is_bold = font and "bold" in str(font.get("/BaseFont")).lower()
        pieces.append((_HEAVY if is_bold else _LIGHT) + re.sub(f"[{_HEAVY}{_LIGHT}]", "", text))

    text = page.extract_text(visitor_text=collect)
    return "".join(pieces) if _squeezed("".join(pieces)) == _squeezed(text) else text


def line_text(writer: HtmlWriter, content: list[Inline]) -> str:
    return "".join(PageReader(writer.line(content), False).passages)


def _squeezed(text: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKC", text).casefold())


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in set(text))


def _common_length(text: str, expected: str, start: int) -> int:
    pairs = zip(text, expected[start : start + len(text)], strict=False)
    differing = (index for index, (a, b) in enumerate(pairs) if a != b)
    return next(differing, min(len(text), len(expected) - start))


def _ends(text: str, expected: str, start: int, margin: int, any_order: bool) -> range:
    """Find where in the expected text a page can end, if up to `margin` characters are extra."""
    matched = _common_length(text, expected, start)
    if any_order and sorted(text) == sorted(expected[start : start + len(text)]):
        matched = len(text)
    return range(start + max(0, len(text) - margin), start + matched + 1)


def _weighted(runs: Iterable[tuple[str, bool]]) -> str:
    """Squeeze runs of text, and turn the digits of the bold ones into capitals."""
    capitals = str.maketrans("0123456789", "ABCDEFGHIJ")
    return "".join(_squeezed(t).translate(capitals) if bold else _squeezed(t) for t, bold in runs)


def _moved_bold(pages: list[str], passages: list[str]) -> Iterator[str]:
    """Find the rows whose text is on the pages, but with other numbers in bold."""
    rows = [text for text in passages if "\t" in text and not text.startswith(_HEADER)]
    runs = re.findall(f"([{_HEAVY}{_LIGHT}])([^{_HEAVY}{_LIGHT}]*)", _LIGHT.join(pages))
    seen = _weighted((text, weight == _HEAVY) for weight, text in runs)
    readable = _squeezed("".join(page for page in pages if _LIGHT in page))
    for row in rows if rows != unmarked(rows) else ():
        cells = ((cell, unmarked([cell]) != [cell]) for cell in row.split("\t"))
        if _weighted(cells) not in seen and _squeezed(row) in readable:
            yield "the bold marks of a row should be “" + row.replace("\t", " | ") + "”"


def page_differences(pages: list[str], passages: list[str], own_margins: bool) -> Iterator[str]:
    """Follows the passages through a PDF's pages, past page numbers and repeated table headers.

    An author's style sheet may put more than a number in the margins, whose text comes last.
    """
    pieces = list(map(_squeezed, passages))
    expected = "".join(pieces)
    runs = groupby(passages, lambda text: text.startswith(_HEADER))
    headers = {_squeezed("".join(rows)) for is_header, rows in runs if is_header}
    margin, starts = MARGIN_CHARACTERS if own_margins else 0, {0}
    for number, page in enumerate(pages, 1):
        seen = _squeezed(page) if own_margins else _squeezed(page).removesuffix(str(number))
        any_order = is_right_to_left(page)
        repeated = (h for h in headers if sorted(seen[: len(h)]) == sorted(h))
        readings = [seen, *(seen[len(h) :] for h in repeated if any_order or seen.startswith(h))]
        tries = [(text, start) for text in readings for start in sorted(starts)]
        starts = {end for text, at in tries for end in _ends(text, expected, at, margin, any_order)}
        if not starts:
            matched, text, at = max((_common_length(t, expected, at), t, at) for t, at in tries)
            place = min(bisect(list(accumulate(map(len, pieces))), at + matched), len(pieces) - 1)
            around = text[max(0, matched - 25) : matched + 25]
            should = passages[place].strip() if passages else ""
            yield f"page {number} has “…{around}…” where it should read “{should}”"
            return
    if max(starts) < len(expected):
        yield f"the text stops {counted(len(expected) - max(starts), 'character')} early"
    if not own_margins:  # an author's style sheet may also choose other type
        yield from _moved_bold(pages, passages)
