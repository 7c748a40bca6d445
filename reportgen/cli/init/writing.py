"""The text of a first spec, with each guess marked."""

import json
import os
import re
from pathlib import Path
from typing import Any

from reportgen.cli.init.guessing import Source, guess_sources
from reportgen.errors import fault, listing
from reportgen.names import clean

_OPENING = """\
# Written by `reportgen init`. Check every line marked GUESS, above all the direction.
version: 1
title: Comparison of algorithms

results:"""
_FOOTER = """
# A claim to test, with the number of instances that it needs:
# hypotheses:
#   - {id: mostly-better, algorithm: NEW, against: OLD, gamma0: 0, p0: 0.8, p1: 0.6, case: 1}

# Without `analyses`, reportgen runs those that suit the data. To choose:
# analyses: [summary, mixed_model, friedman]
"""


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, float):
        return f"{value:.12g}"
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", value) and value.lower() != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


class _Text:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.guesses: list[str] = []

    def add(self, line: str, guess: str | None = None) -> None:
        self.lines.append(f"{line}  # GUESS: {guess}" if guess else line)
        if guess:
            self.guesses.append(f"{line.lstrip(' -')} ({guess})")


def _relative(path: Path, out: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), out.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()


def _folder_pattern(sources: list[Source]) -> Path | None:
    """If the files are all that a folder has of their kind, a new one needs no new entry."""
    first = sources[0]
    folder, suffix = first.file.path.parent, first.file.path.name.removeprefix(first.name)
    is_uniform = all(
        (source.role, source.file.path, source.file.sheets)
        == ("algorithm", folder / f"{source.name}{suffix}", [])
        and source.guess is first.guess
        for source in sources
    )
    if len(sources) < 2 or not is_uniform or not suffix or re.search(r"[*{]", f"{folder}{suffix}"):
        return None
    fellows = [path for path in folder.iterdir() if path.name.endswith(suffix)]
    return folder / f"{{algorithm}}{suffix}" if len(fellows) == len(sources) else None


def _add_options(text: _Text, source: Source) -> None:
    guess, sheets = source.guess, source.file.sheets
    if sheets:
        text.add(f"    sheet: {_flow(sheets[0])}", f"one of {listing(sheets)}")
    if columns := guess.columns():
        text.add(f"    columns: {_flow(columns)}", "from the headers")
    if guess.where:
        text.add(f"    where: {_flow(guess.where)}", guess.notes["where"])


def _add_results(text: _Text, sources: list[Source], out: Path) -> None:
    if pattern := _folder_pattern(sources):
        text.add(f"  - path: {_flow(_relative(pattern, out))}", "each file is an algorithm")
        _add_options(text, sources[0])
        return
    for source in sources:
        text.add(f"  - path: {_flow(_relative(source.file.path, out))}")
        if source.role:
            text.add(f"    set: {_flow({source.role: clean(source.name)})}", "from the file's name")
        _add_options(text, source)


def _spec_text(files: list[Path], out: Path) -> _Text:
    sources, facts = guess_sources(files)
    guesses, text = [source.guess for source in sources], _Text()
    text.add(_OPENING)
    _add_results(text, sources, out)
    if facts:
        text.add(f"instances: {_flow(_relative(facts, out))}")
    # `algorithms` selects, so it must not be written for only some of the files.
    if all(guess.algorithms for guess in guesses):
        names = dict.fromkeys(name for guess in guesses for name in guess.algorithms or [])
        text.add(f"algorithms: {_flow(list(names))}", guesses[0].notes["algorithms"])
    if having := [guess for guess in guesses if guess.solved]:
        words = dict.fromkeys(word for guess in having for word in guess.solved or [])
        text.add(f"solved: {_flow(list(words))}", having[0].notes["solved"])
    text.add("\nmeasures:")
    for name, guess in {name: one for one in guesses for name in one.measures}.items():
        text.add(f"  {_flow(name)}: {_flow(guess.measures[name])}", guess.reasons[name])
    if others := dict.fromkeys(header for guess in guesses for header in guess.others):
        text.add(f"  # Other numeric columns: {listing(others)}")
    return text


def write_first_spec(files: list[Path], out: Path, overwrite: bool) -> list[str]:
    """Returns the guesses."""
    if out.resolve() in (path.resolve() for path in files):
        raise fault(str(out), None, "is one of the result files. Choose another --out.")
    text = _spec_text(files, out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w" if overwrite else "x", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(text.lines) + "\n" + _FOOTER)
    except FileExistsError:
        raise fault(
            str(out), None, "exists already. Choose another --out, or add --force."
        ) from None
    except OSError as error:
        raise fault(
            str(out), None, f"cannot be written ({error.strerror}). Choose another --out."
        ) from None
    return list(dict.fromkeys(text.guesses))
