"""Guessing what the columns of an unknown result file mean."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from reportgen.data.numbers import NumberReader, failure_word, is_missing, is_number, is_numeric
from reportgen.data.roles import Roles
from reportgen.data.statuses import SUCCESS_WORDS, means_solved
from reportgen.errors import listing
from reportgen.names import fold, naturally, slug
from reportgen.spec.experiment import sounds_like_time
from reportgen.spec.sources import KEY_ROLES, ROLES

# By preference. The spec that is written names them, so this list is free to grow.
_SYNONYMS = {
    "instance": "instance id|instance name|inputfilename|problem|benchmark|sample|fold|graph|task|"
    "function|filename|file|case|name|id",
    "algorithm": "solvername|solver|method|classifier|heuristic|algo|alg|optimizer|learner|model|"
    "tool|version|release",
    "dataset": "data set|family|suite",
    "run": "seed|repetition|rep|replicate|trial|executionid|execution|run id",
    "status": "runstatus|found|solved|success|outcome",
    "limit": "timeout|time limit|timelimit|cutoff",
    "optimum": "opt|optimal|bks|best known",
    "measure": "metricname|metric|indicator",
    "value": "metricvalue",
}
_MORE_IS_BETTER = re.compile(
    r"\b(acc|accuracy|auc|f1|precision|recall|score|profit|reward|fitness|hv|hypervolume|r2|"
    r"throughput|utility|bleu|ndcg)\b"
)
_LESS_IS_BETTER = re.compile(
    r"cost|error|loss|objective|length|distance|makespan|memory|\b(mse|rmse|mae|gap|gd|igd)\b|misclass"
)
_GAMS_SOLVED = ["1 1", "10 1", "19 1"]  # optimal, or proved infeasible, with a normal completion
_MOST_MEASURES = 3


@dataclass
class Guess:
    columns: dict[str, Any] = field(default_factory=dict)
    where: dict[str, str] = field(default_factory=dict)
    algorithms: list[str] | None = None
    solved: list[str] | None = None
    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)  # columns that could be measures too
    names_algorithms: bool = True  # else the file's name has to
    notes: dict[str, str] = field(default_factory=dict)  # by key, or by measure


def _words(text: str) -> str:
    return re.sub(r"[^\w]+", " ", fold(text))


class Guesser:
    def __init__(self, tables: list[Roles]) -> None:
        """The tables have the same headers. Only for statuses are they all consulted."""
        self.tables, self.roles, self.table = tables, tables[0], tables[0].table
        self.guess = Guess()
        self.found: dict[str, list[int]] = {
            role: bindings[0].columns for role, bindings in self.roles.bound.items()
        }

    def _free(self) -> list[int]:
        taken = {index for columns in self.found.values() for index in columns}
        return [
            index
            for index in range(len(self.table.headers))
            if index not in taken and not self.table.is_blank(index).all()
        ]

    def _numeric(self) -> list[int]:
        return [
            i for i in self._free() if is_numeric(self.table, i) and not self.roles.is_unnamed(i)
        ]

    def _find_roles(self) -> None:
        folded = self.roles.folded
        if {"modelstatus", "solverstatus"} <= set(folded):
            self.found["status"] = [folded.index("modelstatus"), folded.index("solverstatus")]
            self.guess.solved = _GAMS_SOLVED
            self.guess.notes["solved"] = "GAMS's codes for optimal and for proved infeasible"
        for role, names in _SYNONYMS.items():
            for name in names.split("|"):
                if role not in self.found and name in folded and folded.index(name) in self._free():
                    self.found[role] = [folded.index(name)]
        texts = [i for i in self._free() if not is_numeric(self.table, i)]
        texts.sort(key=lambda index: -len(self.table.text(index).names))
        repeats = [i for i in texts if 2 * len(self.table.text(i).names) <= len(self.table)]
        if (
            "instance" not in self.found
            and texts
            and ("algorithm" in self.found or repeats == texts[:2])
        ) and ("algorithm" in self.found or len(texts) > 1):
            self.found["instance"] = [texts.pop(0)]
        if (
            "algorithm" not in self.found
            and "instance" in self.found
            and texts
            and not self._is_unique()
        ):
            self.found["algorithm"] = [texts[-1]]

    def _is_unique(self, *more: int) -> bool:
        keys = [i for role in (*KEY_ROLES, "measure") for i in self.found.get(role, [])]
        frame = pd.DataFrame({index: self.table.text(index).codes for index in (*keys, *more)})
        return not frame.duplicated().any()

    def _separate_repeats(self) -> None:
        """Finds the columns that tell apart rows of one instance and algorithm."""
        if "instance" not in self.found or self._is_unique():
            return
        folded = self.roles.folded
        candidates = [
            i for i in self._free() if not is_numeric(self.table, i) or "version" in folded[i]
        ]
        candidates = [*self.found.get("size", []), *candidates][:12]
        options = (set(some) for count in (1, 2, 3) for some in combinations(candidates, count))
        for index in sorted(next((some for some in options if self._is_unique(*some)), set())):
            names = self.table.text(index).names
            if [index] == self.found.get("size"):
                self.found["instance"] = [*self.found["instance"], *self.found.pop("size")]
            elif re.search("version|release", folded[index]) or "algorithm" not in self.found:
                self.found["algorithm"] = [*self.found.get("algorithm", []), index]
            else:
                self.guess.where[self.table.headers[index]] = (
                    "default" if "default" in names else names[0]
                )
                self.guess.notes["where"] = f"one of {listing(naturally(names), 6)}"

    def _add_measure(self, title: str, header: str | None, columns: list[int]) -> None:
        unit = re.search(r"[(\[]([^()\[\]]+)[)\]]$", title)
        name = (
            title
            if header is None
            else slug(title[: unit.start()] if unit else title).replace("-", "_")
        )
        while fold(name) in ROLES or name in self.guess.measures:
            name += "_measured"
        if header is not None and fold(header) != fold(name):
            self.guess.columns[name] = header
        words = _words(title)
        direction, reason = "minimize", "nothing says which way is better"
        if (
            _MORE_IS_BETTER.search(words)
            or _LESS_IS_BETTER.search(words)
            or sounds_like_time(words)
        ):
            is_gain = _MORE_IS_BETTER.search(words) and not _LESS_IS_BETTER.search(words)
            direction, reason = "maximize" if is_gain else "minimize", "from its name"
        elif columns and self._look_like_shares(columns):
            direction, reason = "maximize", "the values look like accuracies"
        self.guess.measures[name] = {"direction": direction} | ({"unit": unit[1]} if unit else {})
        other = "minimize if less" if direction == "maximize" else "maximize if more"
        self.guess.notes[name] = f"{reason}; write {other} is better"

    def _look_like_shares(self, columns: list[int]) -> bool:
        cells = [name for index in columns for name in self.table.text(index).names[:200]]
        values = [float(cell) for cell in cells if re.fullmatch(r"-?\d+\.?\d*", cell)]
        return bool(values and 0 <= min(values) <= max(values) <= 1 and np.median(values) > 0.5)

    def _run_families(self) -> dict[str, list[int]]:
        """Headers such as z0, z1, z2, by their stem."""
        families = defaultdict(list)
        for index in self._numeric():
            if match := re.fullmatch(r"(.*[^\d.])\d+", self.table.headers[index]):
                families[match[1]].append(index)
        families_found = {stem: columns for stem, columns in families.items() if len(columns) > 2}
        are_runs = len(families_found) > 1 or len(self.tables) > 1
        return {
            s: c for s, c in families_found.items() if are_runs or re.search("run|seed", fold(s))
        }

    def _wide(self) -> None:
        numeric = self._numeric()
        headers = [self.table.headers[index] for index in numeric]
        reader = NumberReader(self.table, numeric, None)
        sizes = [np.nanmedian(np.abs(np.append(reader.read(index).values, 0))) for index in numeric]
        typical = np.median(sizes)
        # A parameter of the instances, unlike a result, is on a scale of its own.
        odd = [
            h
            for h, size in zip(headers, sizes, strict=True)
            if len(sizes) > 3 and size < typical / 300
        ]
        self.guess.algorithms = [header for header in headers if header not in odd]
        self.guess.notes["algorithms"] = "the numeric columns" + f", but for {listing(odd)}" * bool(
            odd
        )
        stem = _words(self.table.origin.name.rpartition("/")[2].partition(".")[0])
        named = _MORE_IS_BETTER.search(stem) or _LESS_IS_BETTER.search(stem)
        cells = [name for index in numeric for name in self.table.text(index).names[:2000]]
        is_time = sounds_like_time(stem) or any(failure_word(cell) == "timeout" for cell in cells)
        self._add_measure(named[0] if named else "time" if is_time else "result", None, numeric)

    def _long(self) -> None:
        numeric, headers = self._numeric(), self.table.headers
        if not numeric and "value" in self.found:
            self._add_measure("result", headers[self.found["value"][0]], self.found.pop("value"))
            return
        times = [i for i in numeric if sounds_like_time(headers[i])][:1]
        named = [
            i
            for i in numeric
            if any(p.search(_words(headers[i])) for p in (_MORE_IS_BETTER, _LESS_IS_BETTER))
        ]
        whole = [
            i
            for i in named
            if not self.table.text(i).where(is_missing).mean() > 0.1 and i not in times
        ]
        chosen = (
            numeric
            if len(numeric) <= _MOST_MEASURES
            else times or whole[:_MOST_MEASURES] or numeric[:1]
        )
        for index in chosen:
            self._add_measure(headers[index], headers[index], [index])
        self.guess.others = [headers[index] for index in numeric if index not in chosen]

    def _find_measures(self) -> None:
        numeric = [self.table.headers[index] for index in self._numeric()]
        named = [
            h
            for h in numeric
            if sounds_like_time(h)
            or _LESS_IS_BETTER.search(fold(h))
            or _MORE_IS_BETTER.search(_words(h))
        ]
        self.guess.names_algorithms = "algorithm" in self.found
        if "measure" in self.found and "value" in self.found:
            for name in self.table.text(self.found["measure"][0]).names:
                self._add_measure(name, None, [])
        elif "algorithm" not in self.found and (families := self._run_families()):
            for stem, columns in families.items():
                title = {"t": "time", "z": "objective"}.get(fold(stem), stem)
                self._add_measure(
                    "result" if re.search("run|seed", fold(stem)) else title,
                    f"{stem}{{run}}",
                    columns,
                )
        elif (
            self.guess.names_algorithms
            or "status" in self.found
            or len(numeric) < 2
            or named == numeric
        ):
            self._long()
        else:
            self._wide()
            self.guess.names_algorithms = True

    def _find_statuses(self) -> None:
        if "status" not in self.found or self.guess.solved:
            return
        words = {
            fold(w)
            for roles in self.tables
            for w in roles.table.text(self.found["status"][0]).names
        }
        words = {word for word in words if not is_missing(word)}
        if any(means_solved(word, None) is None for word in words):
            likely = SUCCESS_WORDS | {"sat", "unsat", "yes", "1", "done", "converged"}
            self.guess.solved = sorted(words & likely) or sorted(words)[:1]
            self.guess.notes["solved"] = f"the statuses are {listing(sorted(words))}"

    def _find_limit(self, declared: float | None) -> None:
        timed = next((name for name in self.guess.measures if sounds_like_time(name)), None)
        if timed is None:
            self.found.pop("limit", None)
            return
        cells = [
            n for index in self._numeric() for n in self.table.text(index).names if not is_number(n)
        ]
        marks = [match[1] for cell in cells if (match := re.fullmatch(r"> ?(\d+\.?\d*)", cell))]
        if factor := re.fullmatch(r"par(\d+)", timed):
            column = self.roles.require(self.guess.columns.get(timed, timed), timed)
            longest = np.nanmax(NumberReader(self.table, [column], None).read(column).values)
            declared = float(longest) / int(factor[1]) if "status" in self.found else None
        limit = (
            "column" if "limit" in self.found else declared or (float(marks[0]) if marks else None)
        )
        if limit:
            self.guess.measures[timed]["limit"] = limit
            self.guess.notes[timed] += "; the limit is from the file"
        else:
            self.guess.notes[timed] += "; add `limit: SECONDS` if runs had one"

    def run(self, declared_limit: float | None) -> Guess:
        self._find_roles()
        self._separate_repeats()
        if not self._numeric() and "value" not in self.found:
            raise self.table.fault(
                None, "no column holds numbers, so these are not results. Name a table of results."
            )
        self._find_measures()
        self._find_statuses()
        self._find_limit(declared_limit)
        headers = {
            role: [self.table.headers[i] for i in columns] for role, columns in self.found.items()
        }
        mapped = {
            r: h[0] if len(h) == 1 else h for r, h in headers.items() if list(map(fold, h)) != [r]
        }
        self.guess.columns = mapped | self.guess.columns
        return self.guess
