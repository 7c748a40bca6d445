"""Text of an HTML report that a browser may not show."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

from reportgen.writers.html import CSV_OF_FRACTIONS

_CONCEALING = (
    "details, dialog, template, noscript, noembed, noframes, textarea, select, datalist, rp, "
    "video, audio, canvas, meter, progress, iframe, object, svg, body title, s, del, strike, font, "
    "[hidden], [popover], [style]"
)
_HIDING = {
    "display": "none",
    "visibility": "hidden|collapse",
    "content-visibility": "hidden",
    "color": "transparent",
    "clip-path": ".*",
    **dict.fromkeys(("opacity", "font-size", "height", "max-height"), r"0*\.?0+[a-z%]*"),
}
_FURNITURE = ("", "Contents", "CSV", CSV_OF_FRACTIONS, "Skip to the report")
_DATA_URI = re.compile(r"(?<=;base64,)[\w+/=]+")


def _hiding_selectors(rules: list[Any]) -> Iterator[str]:
    for rule in rules:
        if rule.type in ("at-rule", "qualified-rule") and rule.content:
            inner = tinycss2.parse_blocks_contents(rule.content, True, True)
            values = {
                d.lower_name: tinycss2.serialize(d.value) for d in inner if d.type == "declaration"
            }
            if rule.type == "qualified-rule" and any(
                re.fullmatch(_HIDING[name], value.strip().lower())
                for name, value in values.items()
                if name in _HIDING
            ):
                yield from tinycss2.serialize(rule.prelude).split(",")
            yield from _hiding_selectors(inner)


def _is_navigation(element: Tag) -> bool:
    inside = element if element.name == "nav" else element.find_parent("nav")
    return inside is not None and not inside.select_one("h2, table, p:not(.heading)")


def hidden_text(html: str) -> list[str]:
    page = BeautifulSoup(_DATA_URI.sub("", html), "html.parser")
    sheets = (tinycss2.parse_stylesheet(style.get_text(), True, True) for style in page("style"))
    elements: list[Tag] = []
    for selector in (_CONCEALING, *(one for sheet in sheets for one in _hiding_selectors(sheet))):
        with suppress(SelectorSyntaxError, NotImplementedError):  # such as ::before
            elements += page.select(selector)
    texts = (" ".join(one.get_text().split()) for one in elements if not _is_navigation(one))
    return [text for text in dict.fromkeys(texts) if text not in _FURNITURE]
