"""Finding templates: the bundled folder, under a user's own."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jinja2
from jinja2.loaders import split_template_path

from reportgen.errors import ReportgenError, fault
from reportgen.plugins.installed import template_source
from reportgen.resources import TEMPLATES
from reportgen.spec.text import read_text

BUNDLED, OWN = "bundled", "own"


class Templates:
    def __init__(self, own: Path | None) -> None:
        self.own = own

    @property
    def loader(self) -> jinja2.BaseLoader:
        """Returns a loader of bundled/NAME and own/NAME."""
        bundled = jinja2.ChoiceLoader(
            [jinja2.FileSystemLoader(TEMPLATES), jinja2.FunctionLoader(template_source)]
        )
        return jinja2.PrefixLoader({BUNDLED: bundled, OWN: jinja2.FunctionLoader(self._own_source)})

    def _own_source(self, name: str) -> tuple[str, str, None] | None:
        """Jinja's loader of files reads one encoding, and users' editors save several."""
        path = self.own and self.own.joinpath(*split_template_path(name))
        return (read_text(path), str(path), None) if path and path.is_file() else None

    def versions(self, name: str) -> list[Path]:
        """Lists a template's versions, the user's first."""
        paths = [folder / name for folder in (self.own, TEMPLATES) if folder]
        return [path for path in paths if path.is_file()]

    @staticmethod
    def read(path: Path) -> str:
        return read_text(path)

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
