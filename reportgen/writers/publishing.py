"""Replacing a folder's report with a new one: wholly, or not at all."""

import contextlib
import hashlib
import itertools
import json
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from reportgen.errors import INTERRUPTS, fault, listing

_STATE = ".reportgen"  # holds the lock, the record of our files, and builds under way
_RECORD = f"{_STATE}/files.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """An interrupt waits until the files have all been moved."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    numbers = [n for n in INTERRUPTS if signal.getsignal(n) is not None]
    before = {n: signal.signal(n, lambda number, _: caught.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for held in caught[:1]:
            signal.raise_signal(held)


def _earlier_files(out: Path) -> tuple[str | None, dict[str, str]]:
    """Returns the last build's identity, and those of its files that are still as we wrote them."""
    try:
        record = json.loads((out / _RECORD).read_bytes())
        inside = {
            n: d
            for n, d in record["files"].items()
            if (out / n).resolve().is_relative_to(out.resolve())
        }
        intact = {
            n: d
            for n, d in inside.items()
            if (out / n).is_file() and _digest((out / n).read_bytes()) == d
        }
        return record["identity"], intact
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None, {}


def _swap(out: Path, stage: Path, new: list[str], stale: list[str]) -> None:
    done: list[tuple[Path, Path]] = []
    try:
        for index, name in enumerate([*stale, *new]):
            target, kept = out / name, stage / f"old-{index}"
            target.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(target):
                try:  # a link keeps the file in place, so that a reader never finds it gone
                    os.link(target, kept, follow_symlinks=False)
                except (OSError, NotImplementedError):
                    shutil.copy2(target, kept, follow_symlinks=False)
            if index < len(stale):
                target.unlink()
            else:
                os.replace(stage / str(index - len(stale)), target)
            done.append((target, kept))
    except OSError:
        for target, kept in reversed(done):
            if os.path.lexists(kept):
                os.replace(kept, target)
            else:
                target.unlink()
        raise
    for folder in {
        parent for name in stale for parent in (out / name).parents if out in parent.parents
    }:
        with contextlib.suppress(OSError):
            folder.rmdir()


def _keep_copies(out: Path, files: dict[str, bytes], ours: dict[str, str]) -> Iterator[str]:
    """Copies aside the files to be replaced that are not as we wrote them, and warns of it."""
    foreign = [
        name
        for name, content in files.items()
        if name not in ours and (out / name).is_file() and (out / name).read_bytes() != content
    ]
    if foreign:
        folders = (out / f"replaced-{number}" for number in itertools.count(1))
        folder = next(one for one in folders if not os.path.lexists(one))
        for name in foreign:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(out / name, folder / name)
        yield (
            f"Replaced {listing(foreign, 5)}, which no build here is known to have written. "
            f"The old content is in {folder}."
        )


@contextlib.contextmanager
def _stage(out: Path) -> Iterator[Path]:
    """Makes an empty folder for the new files, and clears away those of killed builds."""
    for abandoned in (out / _STATE).glob("stage-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # On Windows, files from a folder of `tempfile` stay readable by their owner alone.
    stage = out / _STATE / f"stage-{uuid.uuid4().hex}"
    stage.mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _replace(out: Path, files: dict[str, bytes], identity: str) -> list[str]:
    before, ours = _earlier_files(out)
    warnings = list(_keep_copies(out, files, ours))
    others = {name: digest for name, digest in ours.items() if name not in files}
    # Other formats of the same report may stay; those of another would contradict this one.
    kept = others if before == identity else {}
    digests = kept | {name: _digest(content) for name, content in files.items()}
    record = json.dumps({"identity": identity, "files": dict(sorted(digests.items()))}, indent=1)
    files = files | {_RECORD: record.encode()}
    stale = sorted(set(others) - set(kept))
    with _stage(out) as stage:
        for index, content in enumerate(files.values()):
            with open(stage / str(index), "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # a full disk may show only here
        with _signals_held():
            _swap(out, stage, list(files), stale)
    if removed := [name for name in stale if "/" not in name]:
        warnings.append(f"Removed {', '.join(removed)}, which showed an earlier report.")
    return warnings


def publish(out: Path, files: dict[str, bytes], identity: bytes, inputs: list[Path]) -> list[str]:
    """Puts the files into `out`, and returns warnings of what was removed or replaced."""
    protected = {path.resolve() for path in inputs}
    for target in (out / name for name in files):
        if target.is_dir() or target.resolve() in protected:
            what = "a folder" if target.is_dir() else "an input of this report"
            raise fault(
                str(target), None, f"is {what}, and would be overwritten. Choose another --out."
            )
    try:
        (out / _STATE).mkdir(parents=True, exist_ok=True)
        with FileLock(out / _STATE / "lock"):
            return _replace(out, files, _digest(identity))
    except OSError as error:
        raise fault(
            str(out),
            None,
            f"cannot be written ({error.strerror}); any earlier report is unchanged. "
            "Free some space, close the report, or choose another --out.",
        ) from None
