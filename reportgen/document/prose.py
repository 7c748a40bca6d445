"""Calling the macros of prose templates. A user's folder may replace any of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jinja2
from jinja2.runtime import Macro
from markupsafe import Markup

from reportgen.document import markup
from reportgen.document.bibliography import works
from reportgen.document.dialect import Filters, compiled_macro, macro_sources, prose_environment
from reportgen.document.plain import plain
from reportgen.document.plain_data import Reads, plain_data
from reportgen.document.templates import OWN, Templates
from reportgen.document.tree import Block, Cite, Inline, Paragraph, Text, inlines
from reportgen.errors import fault, suggestion

SHARED = "shared.md.j2"


def exhibit_label(part: str, name: str) -> str:
    """No slug holds two hyphens, so no name of a user's can take this label."""
    return f"{part}--{name.replace('_', '-')}"


class _SharedMacros:
    """What templates call `shared`."""

    def __init__(self, prose: "Prose") -> None:
        self._prose = prose

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        if not self._prose.find(SHARED, name):
            raise AttributeError(name)
        return lambda *given, **named: self._prose.call(SHARED, name, *given, **named).strip()


class Prose:
    def __init__(self, templates: Templates, filters: Filters, names: dict[str, object]) -> None:
        self.templates, self._filters = templates, tuple(filters)
        self.reads: Reads = []  # by the macro that `blocks` called last
        self._environment = prose_environment(templates, filters)
        self._environment.globals |= plain_data(names, self.reads)
        self._environment.globals |= {"shared": _SharedMacros(self), "ref": self._ref}
        self._own_modules: dict[str, object] = {}
        self._bundled: dict[tuple[str, str], Macro] = {}
        self._prefix = ""

    def _ref(self, name: str = "", prefix: str | None = None) -> Markup:
        """To an exhibit of the current part, or to the part itself."""
        part = self._prefix if prefix is None else prefix
        return Markup(markup.seal(exhibit_label(part, name) if name else part, "r"))

    def _siblings(self, template: str) -> dict[str, Any]:
        return {name: partial(self.call, template, name) for name in macro_sources(template)}

    def _own(self, template: str, macro: str) -> Macro | None:
        if template not in self._own_modules:
            self._own_modules[template] = None
            if self.templates.own and (self.templates.own / template).is_file():
                with self.templates.blaming_the_user():
                    siblings = self._siblings(template)
                    own = self._environment.get_template(f"{OWN}/{template}", globals=siblings)
                    self._own_modules[template] = own.module
        found = getattr(self._own_modules[template], macro, None)
        return found if isinstance(found, Macro) else None

    def is_overridden(self, template: str, macro: str) -> bool:
        return self._own(template, macro) is not None

    def find(self, template: str, macro: str) -> Macro | None:
        """In this template, else among the shared macros."""
        for name in (template, SHARED):
            if own := self._own(name, macro):
                return own
            if macro in macro_sources(name):
                if (name, macro) not in self._bundled:
                    code = compiled_macro(name, macro, self._filters)
                    names = self._environment.make_globals(self._siblings(name))
                    module = jinja2.Template.from_code(self._environment, code, names).module
                    self._bundled[name, macro] = getattr(module, macro)
                return self._bundled[name, macro]
        return None

    def call(self, template: str, macro: str, /, *given: object, **named: object) -> Markup:
        found = self.find(template, macro)
        if found is None:
            raise KeyError(f"{template} has no macro {macro!r}")
        # A user's macro may be older than some of the arguments.
        taken = given if found.catch_varargs else given[: len(found.arguments)]
        known = {k: v for k, v in named.items() if found.catch_kwargs or k in found.arguments}
        return Markup(found(*taken, **known))

    def blocks(self, template: str, macro: str, prefix: str, *arguments: object) -> list[Block]:
        self._prefix = prefix
        self.reads.clear()
        with self.templates.blaming_the_user():
            text = self.call(template, macro, *plain_data(arguments, self.reads))
            blocks = markup.from_template(text)
        cites = (node for node in inlines(blocks) if isinstance(node, Cite))
        for key in (key for cite in cites for key in cite.keys if key not in works()):
            remedy = suggestion(key, list(works()))
            raise fault(template, None, f"there is no work @{key}. {remedy}")
        return blocks

    def line(self, template: str, macro: str, prefix: str, *arguments: object) -> list[Inline]:
        content: list[Inline] = []
        for block in self.blocks(template, macro, prefix, *arguments):
            if isinstance(block, Paragraph):
                content += [Text(" "), *block.content] if content else block.content
        return content

    def words(self, template: str, macro: str, *arguments: object) -> str:
        return plain(self.line(template, macro, "", *arguments))
