"""Calling the macros of prose templates. A user's folder may replace any of them."""

import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from reportgen.document import formats, markup
from reportgen.document.bibliography import works
from reportgen.document.plain import plain
from reportgen.document.tree import Block, Cite, Inline, Paragraph, Text, inlines
from reportgen.errors import ReportgenError, fault, suggestion
from reportgen.resources import TEMPLATES
from reportgen.spec.text import to_utf8

_FILTERS: dict[str, Callable[..., Any]] = {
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
}
_LONE_TAG = re.compile(r"\s*(\{%((?!%\}).)*%\}|\{#.*#\})")
_MACRO = re.compile(r"\{% macro (\w+)\(.*?endmacro %\}", re.DOTALL)
_SHARED = "shared.md.j2"


def exhibit_label(part: str, name: str) -> str:
    """No slug holds two hyphens, so no name of a user's can take this label."""
    return f"{part}--{name.replace('_', '-')}"


class Templates:
    """The bundled folder, under a user's own."""

    def __init__(self, own: Path | None) -> None:
        self.own = own

    def versions(self, name: str) -> list[Path]:
        """The user's first."""
        paths = [folder / name for folder in (self.own, TEMPLATES) if folder]
        return [path for path in paths if path.is_file()]

    @staticmethod
    def read(path: Path) -> str:
        return to_utf8(path.read_bytes(), str(path))[0].decode()

    @contextmanager
    def blaming_the_user(self) -> Iterator[None]:
        """A failure inside a user's template is theirs to mend, and not a bug of ours."""
        try:
            yield
        except Exception as error:
            frames = [
                (template.filename, template.get_corresponding_lineno(line))
                for frame, line in traceback.walk_tb(error.__traceback__)
                if (template := frame.f_globals.get("__jinja_template__"))
            ]
            if isinstance(error, jinja2.TemplateSyntaxError):
                frames.append((error.filename or "", error.lineno))
            own = [
                place for place in frames if self.own and Path(place[0]).is_relative_to(self.own)
            ]
            if not own or isinstance(error, ReportgenError):
                raise
            raise fault(*own[-1], f"this template fails ({error}). Correct it.") from None


def _seal(value: Any) -> Any:
    if isinstance(value, Markup):
        return value
    is_count = isinstance(value, int) and not isinstance(value, bool)
    return markup.seal(formats.number(value) if is_count else str(value))


def _environment(filters: dict[str, Callable[..., Any]]) -> jinja2.Environment:
    environment = SandboxedEnvironment(
        autoescape=True,
        finalize=_seal,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # compiled code is shared between documents, so no filter may run in it
    )
    environment.filters |= _FILTERS | filters
    return environment


@cache
def _compiled(source: str, path: str, filters: tuple[str, ...]) -> CodeType:
    # Only a line that is blank in the source ends a paragraph, not one that renders as nothing.
    lines = [line if line.strip() else markup.BREAK for line in source.split("\n")]
    # Only a tag that has a line to itself swallows the line's end; else words would run together.
    source = "\n".join(line if _LONE_TAG.fullmatch(line) else f"{line} " for line in lines)
    return _environment(dict.fromkeys(filters, str)).compile(source, path, path)


@cache
def _bundled(template: str) -> dict[str, str]:
    """Each macro's source. Compiling only those that a report needs is quicker."""
    source = Templates.read(TEMPLATES / template)
    return {match[1]: match[0] for match in _MACRO.finditer(source)}


class _Macros:
    """What templates call `shared`."""

    def __init__(self, prose: "Prose") -> None:
        self._prose = prose

    def __getattr__(self, name: str) -> Any:
        macro = self._prose.find(_SHARED, name)
        if macro is None:
            raise AttributeError(name)
        return lambda *arguments: Markup(macro(*arguments).strip())


class Prose:
    def __init__(
        self, templates: Templates, filters: dict[str, Callable[..., Any]], names: dict[str, Any]
    ) -> None:
        self.templates, self._filters = templates, tuple(filters)
        self._environment = _environment(filters)
        self._names = names | {"shared": _Macros(self), "ref": self._ref}
        self._own_modules: dict[str, Any] = {}
        self._bundled_macros: dict[tuple[str, str], Any] = {}
        self._prefix = ""

    def _ref(self, name: str = "", prefix: str | None = None) -> Markup:
        """To an exhibit of the current part, or to the part itself."""
        part = self._prefix if prefix is None else prefix
        return Markup(markup.seal(exhibit_label(part, name) if name else part, "r"))

    def _module(self, template: str, path: Path, source: str) -> Any:
        # A macro reaches its siblings through `find`, so that it sees the user's versions.
        siblings = {name: partial(self._call, template, name) for name in _bundled(template)}
        names = self._environment.make_globals(siblings | self._names)
        code = _compiled(source, str(path), self._filters)
        return jinja2.Template.from_code(self._environment, code, names).module

    def _own(self, template: str) -> Any:
        if template not in self._own_modules:
            path, module = next(iter(self.templates.versions(template)), None), None
            if path and path != TEMPLATES / template:
                with self.templates.blaming_the_user():
                    module = self._module(template, path, self.templates.read(path))
            self._own_modules[template] = module
        return self._own_modules[template]

    def find(self, template: str, macro: str) -> Any:
        """In this template, else among the shared macros."""
        for name in (template, _SHARED):
            if found := getattr(self._own(name), macro, None):
                return found
            if source := _bundled(name).get(macro):
                if (name, macro) not in self._bundled_macros:
                    module = self._module(name, TEMPLATES / name, source)
                    self._bundled_macros[name, macro] = getattr(module, macro)
                return self._bundled_macros[name, macro]
        return None

    def _call(self, template: str, macro: str, *arguments: Any) -> Markup:
        return Markup(self.find(template, macro)(*arguments))

    def blocks(self, template: str, macro: str, prefix: str, *arguments: Any) -> list[Block]:
        self._prefix = prefix
        with self.templates.blaming_the_user():
            blocks = markup.from_template(self._call(template, macro, *arguments))
        cites = (node for node in inlines(blocks) if isinstance(node, Cite))
        for key in (key for cite in cites for key in cite.keys if key not in works()):
            raise fault(
                template, None, f"there is no work @{key}. {suggestion(key, list(works()))}"
            )
        return blocks

    def line(self, template: str, macro: str, prefix: str, *arguments: Any) -> list[Inline]:
        content: list[Inline] = []
        for block in self.blocks(template, macro, prefix, *arguments):
            if isinstance(block, Paragraph):
                content += [Text(" "), *block.content] if content else block.content
        return content

    def words(self, template: str, macro: str, *arguments: Any) -> str:
        return plain(self.line(template, macro, "", *arguments))
