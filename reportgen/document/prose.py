"""Calling the macros of prose templates. A user's folder may replace any of them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import jinja2
from jinja2.runtime import Macro
from markupsafe import Markup

from reportgen.document import markup
from reportgen.document.bibliography import works
from reportgen.document.dialect import BUNDLED_PREFIX, Filters, compiled_template, prose_environment
from reportgen.document.nouns import OwnWords
from reportgen.document.plain import plain
from reportgen.document.plain_data import Origins, plain_data
from reportgen.document.templates import OWN, Templates
from reportgen.document.tree import Block, Cite, Inline, Paragraph, Text, inlines
from reportgen.errors import fault, suggestion

SHARED = "shared.md.j2"


def exhibit_label(part: str, name: str) -> str:
    """No slug holds two hyphens, so no name of a user's can take this label."""
    return f"{part}--{name.replace('_', '-')}"


class _SharedMacros:
    """Templates call this `shared`."""

    def __init__(self, prose: "Prose") -> None:
        self._prose = prose

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        if not self._prose.find(SHARED, name):
            raise AttributeError(name)
        return lambda *given, **named: self._prose.call(SHARED, name, *given, **named).strip()


class Prose:
    def __init__(
        self,
        templates: Templates,
        filters: Filters,
        names: dict[str, object],
        origins: Origins = lambda record, name: None,
        own_words: OwnWords | None = None,
    ) -> None:
        """`names` are the globals of every macro, and `origins` locates the numbers of results."""
        self.templates, self._origins = templates, origins
        self.own_words = own_words or OwnWords.of({}, ())
        self._environment = prose_environment(templates, filters)
        self._environment.globals |= plain_data(names, origins)
        self._environment.globals |= {"shared": _SharedMacros(self), "ref": self._ref}
        self._own_modules: dict[str, object] = {}
        self._bundled_macros: dict[str, dict[str, Macro]] = {}
        self._prefix = ""

    def _ref(self, name: str = "", prefix: str | None = None) -> Markup:
        """Refers to an exhibit of the current part, or to the part itself."""
        part = self._prefix if prefix is None else prefix
        return Markup(markup.placeholder(exhibit_label(part, name) if name else part, "r"))

    def _siblings(self, template: str, names: Iterable[str]) -> dict[str, Any]:
        return {name: partial(self.call, template, name) for name in names}

    def _bundled(self, template: str) -> dict[str, Macro]:
        if template not in self._bundled_macros:
            code = compiled_template(self._environment, template)
            loaded = jinja2.Template.from_code(self._environment, code, self._environment.globals)
            names = [
                name.removeprefix(BUNDLED_PREFIX)
                for name in vars(loaded.make_module())
                if name.startswith(BUNDLED_PREFIX)
            ]
            module = loaded.make_module(self._siblings(template, names))
            macros = {name: getattr(module, BUNDLED_PREFIX + name) for name in names}
            self._bundled_macros[template] = macros
        return self._bundled_macros[template]

    def _own(self, template: str, macro: str) -> Macro | None:
        if template not in self._own_modules:
            self._own_modules[template] = None
            if self.templates.own and (self.templates.own / template).is_file():
                with self.templates.blaming_the_user():
                    siblings = self._siblings(template, self._bundled(template))
                    own = self._environment.get_template(f"{OWN}/{template}", globals=siblings)
                    self._own_modules[template] = own.module
        found = getattr(self._own_modules[template], macro, None)
        return found if isinstance(found, Macro) else None

    def is_overridden(self, template: str, macro: str) -> bool:
        return self._own(template, macro) is not None

    def find(self, template: str, macro: str) -> Macro | None:
        """Looks in this template, and then among the shared macros."""
        for name in (template, SHARED):
            if found := self._own(name, macro) or self._bundled(name).get(macro):
                return found
        return None

    def call(self, template: str, macro: str, /, *given: object, **named: object) -> Markup:
        found = self.find(template, macro)
        if found is None:
            raise KeyError(f"{template} has no macro {macro!r}")
        if self.templates.own is None:
            return Markup(found(*given, **named))
        # An author's macro may be older than some of the arguments.
        taken = given if found.catch_varargs else given[: len(found.arguments)]
        known = {k: v for k, v in named.items() if found.catch_kwargs or k in found.arguments}
        return Markup(found(*taken, **known))

    def blocks(self, template: str, macro: str, prefix: str, *arguments: object) -> list[Block]:
        self._prefix = prefix
        with self.templates.blaming_the_user():
            text = self.call(template, macro, *plain_data(arguments, self._origins))
            blocks = self.own_words.blocks(markup.from_template(text))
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
