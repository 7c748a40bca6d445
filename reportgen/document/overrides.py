"""Finding the files and macros in a user's folder of templates that replace nothing."""

from collections.abc import Iterator

from jinja2 import nodes

from reportgen.document.dialect import bundled_macros, parsed, prose_environment
from reportgen.document.prose import SHARED
from reportgen.document.templates import OWN, Templates
from reportgen.errors import suggestion
from reportgen.plugins.installed import installed
from reportgen.resources import TEMPLATES

_SUFFIXES = (".j2", ".css", ".tex")


def idle_overrides(templates: Templates) -> Iterator[str]:
    """Gives a warning for each override that nothing calls.

    A macro that the user's own templates call is a helper, and has none.
    """
    if templates.own is None:
        return
    known, own = (
        sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.suffix in _SUFFIXES)
        for folder in (TEMPLATES, templates.own)
    )
    known += ["custom.css", *(f"analyses/{kind}.md.j2" for kind in installed("analysis"))]
    for name in (name for name in own if name not in known):
        yield f"The template {name} replaces nothing, and is not used. {suggestion(name, known)}"

    environment = prose_environment(templates, {})
    with templates.blaming_the_user():
        names = (name for name in own if name in known and name.endswith(".md.j2"))
        trees = {name: parsed(environment, f"{OWN}/{name}") for name in names}
    shared = {node.attr for tree in trees.values() for node in tree.find_all(nodes.Getattr)}
    for name, tree in trees.items():
        replaceable = [*bundled_macros(name), *bundled_macros(SHARED)]
        called = {node.name for node in tree.find_all(nodes.Name)}
        used = {*replaceable, *called, *(shared if name == SHARED else ())}
        for macro in tree.body:
            if isinstance(macro, nodes.Macro) and macro.name not in used:
                yield (
                    f"{name}:{macro.lineno}: the macro `{macro.name}` replaces nothing, and is not "
                    f"used. {suggestion(macro.name, replaceable)}"
                )
