"""The text of a first spec, with each guess marked."""

import glob
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.analyses.paired.result import ComparisonResult
from reportgen.cli.init.guessing import File, Source, fact_columns, guess_sources
from reportgen.engine.study import Study
from reportgen.errors import fault, listing
from reportgen.names import clean, fold, naturally
from reportgen.release_names import are_releases, is_dated, is_dotted

_OPENING = """\
# Written by `reportgen init`. Check every line marked GUESS, above all the direction.
version: 1
title: Comparison of algorithms

results:"""
_FOOTER = """
# A claim to test, with the number of instances that it needs:
# hypotheses:
#   - {id: mostly-better, algorithm: NEW, against: OLD, gamma0: 0, p0: 0.8, p1: 0.6, case: 1}
"""
_DEFAULTS = """
# Without `analyses`, reportgen runs those that suit the data. To choose:
# analyses: [comparison, summary, friedman]
"""


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:.12g}"
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", value) and value.lower() != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


@dataclass
class FirstSpec:
    lines: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    question: str | None = None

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


def _add_options(text: FirstSpec, source: Source) -> None:
    guess, sheets = source.guess, source.file.sheets
    if sheets:
        text.add(f"    sheet: {_flow(sheets[0])}", f"one of {listing(sheets)}")
    if source.file.header_row:
        text.add(f"    header_row: {source.file.header_row}")
    if columns := guess.columns():
        text.add(f"    columns: {_flow(columns)}", "from the headers")
    if guess.where:
        text.add(f"    where: {_flow(guess.where)}", guess.notes["where"])


def _add_results(text: FirstSpec, sources: list[Source], out: Path) -> None:
    if pattern := _folder_pattern(sources):
        text.add(f"  - path: {_flow(_relative(pattern, out))}", "each file is an algorithm")
        _add_options(text, sources[0])
        return
    for source in sources:
        text.add(f"  - path: {_flow(_relative(source.file.path, out))}")
        if source.role:
            text.add(f"    set: {_flow({source.role: clean(source.name)})}", "from the file's name")
        _add_options(text, source)


def _add_facts(text: FirstSpec, file: File, out: Path) -> None:
    columns = {
        role: header for role, header in (fact_columns(file) or {}).items() if fold(header) != role
    }
    path = _relative(file.path, out)
    if not columns:
        return text.add(f"instances: {_flow(path)}")
    is_unproved = not fold(columns.get("optimum", "opt")).startswith("opt")
    keys = {"path": path, "columns": columns} | ({"best_known": True} if is_unproved else {})
    text.add(f"instances: {_flow(keys)}", "from the headers")


def _suggest_resampled(text: FirstSpec, sources: list[Source]) -> None:
    guess = sources[0].guess
    words = [
        *guess.table.headers,
        *(guess.table.text(i)[0] for i in guess.found.get("instance", [])),
    ]
    sampled = [
        at
        for at, word in enumerate(words)
        if re.search("fold|resampl|bootstrap", word, re.IGNORECASE)
    ]
    if sampled:
        is_run = "{run}" in "".join(guess.sources.values()) or sampled[0] in guess.found.get(
            "run", []
        )
        text.add(
            "\n# Folds and resamples overlap. To allow for that, give the share that each tests on:"
        )
        text.add(f"# resampled: {{role: {'run' if is_run else 'instance'}, test_share: 0.1}}")


def _add_gate(text: FirstSpec, sources: list[Source]) -> None:
    names, measures = [source.name for source in sources], sources[0].guess.measures
    are_builds = (
        len(set(names)) == len(names) > 1 and are_releases(names) and all(map(is_dotted, names))
    )
    if not are_builds or any(source.role != "algorithm" for source in sources):
        return
    timed = (name for name, keys in measures.items() if "limit" in keys or "time" in name)
    gate: dict[str, Any] = {"kind": "release_gate", "measure": next(timed, next(iter(measures)))}
    text.add("\nanalyses:")
    if all(map(is_dated, names)):
        history = gate | {"kind": "release_history", "fail_on_regression": True}
        gate |= {"baseline": "recent", "borderline": 0.67, "on_incomplete": "fail"}
        text.add(f"  - {_flow(gate)}", "the files are nightly builds")
        text.add(f"  - {_flow(history)}")
        return
    text.add(f"  - {_flow(gate)}", "the files are releases")
    text.add("  - comparison" + ("\n  - runtime" if "limit" in measures[gate["measure"]] else ""))


def add_transforms(out: Path, study: Study) -> None:
    """Writes out the default analyses if models of raw values would not suit the data."""
    scales = {result.scale for result in study.results_of(ComparisonResult)}
    aside = [name for name, one in study.outcomes.items() if one.analysis.set_aside(one, study)]
    if not aside or len(scales) > 1:
        return
    lines = ["analyses:"]
    for name, outcome in study.outcomes.items():
        keys = {"kind": outcome.kind} | outcome.options.model_dump(exclude_unset=True)
        keys |= {"transform": "log" if scales == {"ratio"} else "relative"} if name in aside else {}
        lines.append(f"  - {_flow(keys) if len(keys) > 1 else outcome.kind}")
    written = out.read_text(encoding="utf-8").replace(_DEFAULTS, "\n".join(["", *lines, ""]))
    out.write_text(written, encoding="utf-8")


def expanded(patterns: list[str]) -> list[Path]:
    """Windows' shells leave `*` to the program."""
    found = (
        [one] if os.path.exists(one) else naturally(glob.glob(one)) or [one] for one in patterns
    )
    return [Path(path) for paths in found for path in paths]


def _spec_text(files: list[Path], out: Path) -> FirstSpec:
    sources, facts = guess_sources(files)
    guesses, text = [source.guess for source in sources], FirstSpec()
    text.add(_OPENING)
    _add_results(text, sources, out)
    if facts:
        _add_facts(text, facts, out)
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
    _suggest_resampled(text, sources)
    _add_gate(text, sources)
    text.question = next((guess.question for guess in guesses if guess.question), None)
    return text


def write_first_spec(files: list[Path], out: Path, overwrite: bool) -> FirstSpec:
    if out.resolve() in (path.resolve() for path in files):
        raise fault(str(out), None, "is one of the result files. Choose another --out.")
    text = _spec_text(files, out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w" if overwrite else "x", encoding="utf-8", errors="replace") as file:
            file.write(
                "\n".join(text.lines)
                + "\n"
                + _FOOTER
                + ("" if "\nanalyses:" in text.lines else _DEFAULTS)
            )
    except FileExistsError:
        raise fault(
            str(out), None, "exists already. Choose another --out, or add --force."
        ) from None
    except OSError as error:
        raise fault(
            str(out), None, f"cannot be written ({error.strerror}). Choose another --out."
        ) from None
    return text
