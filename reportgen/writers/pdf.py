"""HTML to PDF, with WeasyPrint."""

import contextlib
import io
import os
import platform
from collections.abc import Iterator
from datetime import UTC, datetime

from reportgen.errors import ReportgenError
from reportgen.writers.html import data_uri
from reportgen.writers.vectors import Vector

_INSTALL = {
    "debian": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "sudo apk add pango",
    "suse": "sudo zypper install pango",
    "Darwin": "brew install pango",
    "Windows": "pacman -S mingw-w64-x86_64-pango   (in MSYS2)",
}
_ARCHIVAL = {"pdf_variant": "pdf/a-3a"}  # level A is the tagged one
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


def install_command() -> str:
    names = [platform.system()]
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        names += [release["ID"], *release.get("ID_LIKE", "").split()]
    known = (_INSTALL[name] for name in names if name in _INSTALL)
    return next(known, "conda install -c conda-forge pango")


def missing_library() -> str | None:
    """Say why no PDF can be written on this system, if that is so."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # the failing import prints a banner
            import weasyprint  # noqa: F401
    except OSError:
        return f"report.pdf needs the Pango library. Install it with: {install_command()}"
    return None


@contextlib.contextmanager
def _stopped_clock() -> Iterator[None]:
    """fontTools stamps the fonts that it cuts with the time, unless this is set."""
    is_set = bool(os.environ.get("SOURCE_DATE_EPOCH"))
    if not is_set:
        os.environ["SOURCE_DATE_EPOCH"] = str(int(_EPOCH.timestamp()))
    try:
        yield
    finally:
        if not is_set:
            del os.environ["SOURCE_DATE_EPOCH"]


def write_pdf(
    html: str,
    attachments: dict[str, bytes],
    vectors: dict[bytes, Vector | None],
    is_archival: bool = False,
) -> bytes:
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import FatalURLFetchingError, URLFetcher

    fetcher = URLFetcher(allowed_protocols=["data"], fail_on_errors=True)
    files = [
        weasyprint.Attachment(
            file_obj=io.BytesIO(content),
            name=name,
            created=_EPOCH,
            modified=_EPOCH,
            relationship="Data",
        )
        for name, content in attachments.items()
    ]
    images = {data_uri(svg, "image/svg+xml"): one for svg, one in vectors.items() if one}
    options = _ARCHIVAL if is_archival else {}
    try:
        with _stopped_clock():
            page = weasyprint.HTML(string=html, url_fetcher=fetcher)
            return page.write_pdf(
                font_config=FontConfiguration(), attachments=files, cache=images, **options
            )
    except FatalURLFetchingError as error:
        raise ReportgenError(
            f"your templates or CSS load something from outside the report ({error}). "
            "Embed it as a data: URI."
        ) from None
