"""Opening a stranger's report: nothing in it is run, followed or unpacked without bound."""

import base64
import binascii
import io
import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from reportgen import limits
from reportgen.errors import ReportgenError, fault
from reportgen.readers.files import read_bounded
from reportgen.verify.hiding import hidden_text
from reportgen.writers import embedding
from reportgen.writers.visible_text import PageReader, pdf_page_text

_MOST_PAGES = 2_000


@dataclass(frozen=True)
class OpenedReport:
    manifest: embedding.Manifest
    files: dict[str, bytes]
    is_pdf: bool
    text: list[str]  # passages, or a PDF's pages
    hidden: list[str]  # text that a browser may not show


class _Budget:
    def __init__(self, path: Path) -> None:
        self.path, self.left = path, limits.REPORT_BYTES

    def spend(self, content: bytes) -> bytes:
        self.left -= len(content)
        if self.left < 0:
            most = limits.REPORT_BYTES // limits.MEGABYTE
            raise fault(
                str(self.path), None, f"unpacks to over {most} MB, the limit. It is refused."
            )
        return content


_Contents = tuple[list[tuple[str, bytes]], list[str], list[str]]  # files, text, hidden text


def _from_html(raw: bytes, path: Path) -> _Contents:
    try:
        # Git and mail programs convert line ends.
        html = re.sub(r"\r+\n?", "\n", raw.decode("utf-8-sig"))
        page = PageReader(html, for_screen=True)
        files = [(name, base64.b64decode(uri.partition(",")[2])) for name, uri in page.downloads]
    except (UnicodeDecodeError, binascii.Error, ValueError, AssertionError, RecursionError):
        raise fault(
            str(path), None, "this is no report, or it is damaged. Ask for it again."
        ) from None
    return files, page.passages, hidden_text(html) if files else []


def _from_pdf(raw: bytes, path: Path) -> _Contents:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    budget = _Budget(path)
    try:
        reader = pypdf.PdfReader(io.BytesIO(raw))
        files = [(file.name, budget.spend(file.content)) for file in reader.attachment_list]
        if not files:
            return [], [], []
        if len(reader.pages) > _MOST_PAGES:
            raise fault(
                str(path), None, f"has over {_MOST_PAGES:,} pages, the limit. It is refused."
            )
        pages = []
        for page in reader.pages:
            contents = page.get_contents()
            budget.spend(contents.get_data() if contents is not None else b"")
            pages.append(pdf_page_text(page))
    except ReportgenError:
        raise
    except Exception as error:  # pypdf raises all kinds on a malformed file
        raise fault(
            str(path), None, f"this PDF cannot be read ({error}). Ask for it again."
        ) from None
    return files, pages, []


def _manifest(content: bytes, path: Path) -> embedding.Manifest:
    try:
        stated = json.loads(content)
        if isinstance(stated, dict) and stated.get("format", 1) not in range(
            1, embedding.FORMAT + 1
        ):
            cause = (
                f"its data are in format {stated['format']!r}, which is later than this release."
            )
            raise fault(str(path), None, f"{cause} Upgrade reportgen.")
        return embedding.Manifest.model_validate(stated)
    except (ValueError, ValidationError, RecursionError):
        raise fault(str(path), None, "its manifest is damaged. Ask for the report again.") from None


def open_report(path: Path) -> OpenedReport:
    raw = _Budget(path).spend(read_bounded(path, limits.REPORT_BYTES))
    is_pdf = raw.startswith(b"%PDF")
    found, text, hidden = (_from_pdf if is_pdf else _from_html)(raw, path)
    files = dict(found)
    if embedding.MANIFEST not in files:
        raise fault(
            str(path),
            None,
            "carries no data to verify. It was built with `embed_data: false` or from too much "
            "data, or saved again by another program. Ask its author for the original.",
        )
    if len(set(found)) > len(files):
        raise fault(str(path), None, "carries two different files of one name. It is refused.")
    return OpenedReport(_manifest(files.pop(embedding.MANIFEST), path), files, is_pdf, text, hidden)
