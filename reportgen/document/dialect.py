"""The Jinja in which prose is written: its filters, its white space, and compiling it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from reportgen.document import formats, markup
from reportgen.document.quoted import Quoted, noting
from reportgen.document.templates import BUNDLED, Templates

Filters = dict[str, Callable[..., Any]]

_FILTERS: Filters = {
    "num": formats.number,
    "exact": formats.exact,
    "p": formats.p_equals,
    "pct": formats.percent,
    "exact_pct": formats.exact_percent,
    "relative": formats.relative,
    "supported": formats.supported,
    "ratio": formats.ratio,
    "ratios": formats.ratios,
    "digits_apart": formats.digits_apart,
    "fixed": formats.two_decimals,
    "degrees": formats.degrees,
    "counted": formats.counted,
    "series": formats.series,
    "value_of": lambda mapping, name: mapping[name],  # `attribute` would split a name at its dots
}
# A bundled macro is compiled under another name, so that calls can reach an author's version.
BUNDLED_PREFIX = "bundled_"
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
    is_count = isinstance(value, int) and not isinstance(value, bool | Quoted)
    return markup.placeholder(formats.number(value) if is_count else str(value))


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
    environment.filters |= {name: noting(one) for name, one in (_FILTERS | filters).items()}
    return environment


def parsed(environment: jinja2.Environment, name: str) -> nodes.Template:
    assert environment.loader
    source, filename, _ = environment.loader.get_source(environment, name)
    return environment.parse(source, name, filename)


@cache
def bundled_macros(template: str) -> dict[str, nodes.Macro]:
    tree = parsed(prose_environment(Templates(None), {}), f"{BUNDLED}/{template}")
    return {node.name: node for node in tree.body if isinstance(node, nodes.Macro)}


def _compiled(environment: jinja2.Environment, name: str) -> CodeType:
    tree = parsed(environment, name)
    for macro in (node for node in tree.body if isinstance(node, nodes.Macro)):
        macro.name = BUNDLED_PREFIX + macro.name
    return environment.compile(tree, name, name)


_IN_MEMORY: dict[str, CodeType] = {}


def compiled_template(environment: jinja2.Environment, template: str) -> CodeType:
    """Compiles a bundled template, through Jinja's bytecode cache where that can be written."""
    name = f"{BUNDLED}/{template}"
    if name not in _IN_MEMORY:
        assert environment.loader
        source, filename, _ = environment.loader.get_source(environment, name)
        # This module's settings shape the code as much as the template does.
        source += Path(__file__).read_text(encoding="utf-8") + jinja2.__version__
        with suppress(OSError, RuntimeError):
            on_disk = jinja2.FileSystemBytecodeCache()
            bucket = on_disk.get_bucket(environment, name, filename, source)
            is_new = bucket.code is None
            _IN_MEMORY[name] = bucket.code = bucket.code or _compiled(environment, name)
            if is_new:
                on_disk.set_bucket(bucket)
    if name not in _IN_MEMORY:
        _IN_MEMORY[name] = _compiled(environment, name)
    return _IN_MEMORY[name]
