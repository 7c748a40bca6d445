"""The Jinja in which prose is written: its filters, its white space, and its parsed macros."""

import re
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from reportgen.document import formats, markup
from reportgen.document.templates import BUNDLED, Templates
from reportgen.resources import TEMPLATES

Filters = dict[str, Callable[..., Any]]

_FILTERS: Filters = {
    "num": formats.number,
    "exact": formats.exact,
    "p": formats.p_equals,
    "pct": formats.percent,
    "exact_pct": formats.exact_percent,
    "relative": formats.relative,
    "ratio": formats.ratio,
    "ratios": formats.ratios,
    "digits_apart": formats.digits_apart,
    "fixed": formats.two_decimals,
    "degrees": formats.degrees,
    "counted": formats.counted,
    "series": formats.series,
    "value_of": lambda mapping, name: mapping[name],  # `attribute` would split a name at its dots
}
_MACRO = re.compile(r"^\{%-? macro (\w+)\(.*?\{%[-+]? endmacro [-+]?%\}", re.M | re.S)
_LONE_TAG = re.compile(r"\s*(\{%((?!%\}).)*%\}|\{#.*#\})")


class _Paragraphs(Extension):
    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        # Only a line that is blank in the source ends a paragraph, not one that renders as nothing.
        lines = [line if line.strip() else markup.BREAK for line in source.split("\n")]
        # Only a tag with a line to itself swallows the line's end; else words would run together.
        return "\n".join(line if _LONE_TAG.fullmatch(line) else f"{line} " for line in lines)


def _seal(value: Any) -> Any:
    if isinstance(value, Markup):
        return value
    is_count = isinstance(value, int) and not isinstance(value, bool)
    return markup.seal(formats.number(value) if is_count else str(value))


def prose_environment(templates: Templates, filters: Filters) -> jinja2.Environment:
    environment = SandboxedEnvironment(
        loader=templates.loader,
        extensions=[_Paragraphs],
        autoescape=True,
        finalize=_seal,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # compiled code is shared between documents, so no filter may run in it
    )
    environment.filters |= _FILTERS | filters
    return environment


def parsed(environment: jinja2.Environment, name: str) -> nodes.Template:
    assert environment.loader
    source, filename, _ = environment.loader.get_source(environment, name)
    return environment.parse(source, name, filename)


@cache
def bundled_macros(template: str) -> dict[str, nodes.Macro]:
    tree = parsed(prose_environment(Templates(None), {}), f"{BUNDLED}/{template}")
    return {node.name: node for node in tree.body if isinstance(node, nodes.Macro)}


@cache
def compiled_macro(template: str, macro: str, filters: tuple[str, ...]) -> CodeType:
    """Compiled alone, a macro finds a user's versions of its siblings, and costs only if used."""
    environment = prose_environment(Templates(None), dict.fromkeys(filters, str))
    tree = environment.parse(macro_sources(template)[macro], template)
    alone = nodes.Template(list(tree.find_all(nodes.Macro))).set_environment(environment)
    assert isinstance(alone, nodes.Template)
    return environment.compile(alone, template, template)


@cache
def macro_sources(template: str) -> dict[str, str]:
    """Of a bundled template, each on its own lines, so that only those in use are parsed."""
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    return {
        match[1]: "\n" * text.count("\n", 0, match.start()) + match[0]
        for match in _MACRO.finditer(text)
    }
