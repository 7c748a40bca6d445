"""The works that templates may cite."""

import tomllib
from dataclasses import dataclass
from functools import cache

from reportgen.document.formats import series
from reportgen.document.tree import Text
from reportgen.plugins.installed import cited_works
from reportgen.resources import TEMPLATES


@dataclass(frozen=True, kw_only=True)
class Work:
    authors: list[str]  # "Family, Initials"
    title: str
    year: int
    journal: str | None = None
    volume: str | None = None
    number: str | None = None
    pages: str | None = None
    booktitle: str | None = None
    publisher: str | None = None

    def entry(self) -> list[Text]:
        names = series(" ".join(reversed(author.split(", "))) for author in self.authors)
        venue = self.journal or self.booktitle
        details = [self.publisher, self.pages and self.pages.replace("-", "–")]
        issue = f" {self.volume}" if self.volume else ""
        if self.number:
            issue += f"({self.number})"
        rest = issue + "".join(f", {detail}" for detail in details if detail)
        opening = f"{names} ({self.year}). " + (f"{self.title}. " if venue else "")
        return [Text(opening), Text(venue or self.title, italic=True), Text(f"{rest}.")]


@cache
def works() -> dict[str, Work]:
    files = sorted((TEMPLATES / "references").glob("*.toml"))
    topics = (tomllib.loads(path.read_text(encoding="utf-8")) for path in files)
    ours = {key: Work(**entry) for entries in topics for key, entry in entries.items()}
    return cited_works(Work) | ours
