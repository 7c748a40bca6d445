"""`build --watch`: building again, in the same process, whenever an input changes."""

import gc
import glob
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from reportgen.cli.terminal import complain_of, say
from reportgen.errors import ReportgenError, system_faults
from reportgen.plugins.installed import blaming_plugins
from reportgen.spec.sources import CAPTURE
from reportgen.spec_file import open_spec

_QUIET_MILLISECONDS = 30  # an editor saves a file in several steps
_FIRST_LOOK_MILLISECONDS = 100

_Stamps = dict[Path, tuple[int, int, int]]


def _patterns(spec: Path) -> list[Path]:
    """Returns a pattern for `glob` for each of the paths that the spec names."""
    content = open_spec(spec).spec
    tables = [*content.results, content.instances]
    names = [content.templates, content.font, *(one.path for one in tables if one)]
    wild = (CAPTURE.sub("*", name.replace("\\", "/")) for name in names if name)
    return [_literally(spec.parent) / "*".join(map(glob.escape, one.split("*"))) for one in wild]


def _literally(path: Path) -> Path:
    return Path(glob.escape(str(path.absolute())))


def _matches(patterns: Iterable[Path]) -> Iterator[Path]:
    """Yields the files and folders that match, and all that those folders hold."""
    for pattern in patterns:
        for match in map(Path, glob.glob(str(pattern))):
            yield match
            if match.is_dir():
                yield from match.rglob("*")


def _stamps(patterns: Iterable[Path]) -> _Stamps:
    stamps = {}
    for path in _matches(patterns):
        with suppress(OSError):
            if path.is_file():
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _folders(patterns: list[Path]) -> set[Path]:
    """Returns the folders in which a match can change or appear."""
    matches = list(_matches(patterns))
    folders = {*matches, *(match.resolve().parent for match in matches)}
    for pattern in patterns:
        for parent in pattern.parents:
            found = glob.glob(str(parent))
            folders.update(map(Path, found))
            if found and "*" not in str(parent):
                break
    return {folder for folder in folders if folder.is_dir() and os.access(folder, os.R_OK)}


def _wait_for_change(patterns: list[Path], before: _Stamps) -> None:
    """Events only prompt a look at the inputs, so that our own output starts no build."""
    while True:
        folders = _folders(patterns)
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MILLISECONDS,
            rust_timeout=_FIRST_LOOK_MILLISECONDS,
            yield_on_timeout=True,
        )
        with suppress(FileNotFoundError):  # a folder went before it could be watched
            for number, events in enumerate(batches):
                # The first look finds what changed during the build.
                if events or number == 0:
                    if _stamps(patterns) != before:
                        return
                    if _folders(patterns) != folders:
                        break


def watch(spec: Path, build: Callable[[], list[Path]]) -> int:
    """Builds until the user interrupts. `build` returns the files that it read."""
    if not spec.is_file():
        open_spec(spec)  # a mistyped name gets its message, and ends the command
    named: list[Path] = []
    with suppress(KeyboardInterrupt):
        while True:
            before = _stamps([_literally(spec)])
            with suppress(ReportgenError):  # a faulty spec keeps the inputs of the last good one
                named = _patterns(spec)
            before = _stamps(named) | before
            patterns = [_literally(spec), *named]
            try:
                with system_faults(), blaming_plugins():
                    # A reader may open further files beside the one that is named.
                    patterns += (_literally(path) for path in build() if path not in before)
            except Exception as error:
                complain_of(error)
            before = _stamps(patterns[len(named) + 1 :]) | before
            say("\nWatching for changes. Press Ctrl+C to stop.")
            gc.collect()
            _wait_for_change(patterns, before)
            say()
    return 0
