"""What machine-learning experiments add: trackers' exports, factors, tuning and curves."""

import re
from itertools import takewhile

import numpy as np

from reportgen.cli.init.columns import Column, distinct, follows, groups, values_of
from reportgen.cli.init.keys import rises
from reportgen.cli.init.reading import Reading
from reportgen.cli.init.roles import is_setting
from reportgen.cli.init.statuses import is_success
from reportgen.cli.init.vocabulary import TEST, VALIDATION, quantity, words
from reportgen.errors import listing
from reportgen.names import fold

# The headers by which the exports of Optuna, MLflow and Weights & Biases are known.
_TRACKERS = (
    {"number", "state"},
    {"run id", "experiment id"},
    {"run id", "source type"},
    {"state", "created"},
    {"name", "state", "runtime"},
    {"name", "sweep"},
)
_BOOKKEEPING = re.compile(
    r"_.*|(tags|system_attrs|user_attrs)[._].*|number|id|(run|experiment)[ _]id|artifact_uri|notes"
    r"|tags|user(name)?|sweep|created|updated|(start|end)[ _]time|datetime_\w+|duration|runtime"
    r"|source (type|name)|hostname|description|commit|github|gpu (count|type)|job type",
    re.IGNORECASE,
)
_PARAMETER = re.compile(r"(params|config)[._]")
_RATE_OF_SUCCESS = re.compile(r"\b(acc|pass|success|correct|exact match)")
_NOUNS = {
    "algorithm": {noun: noun for noun in ("model", "agent")},
    "instance": {noun: noun for noun in ("task", "game", "environment", "question", "item")}
    | {"env": "environment", "dataset": "data set", "example": "item"},
}
_NOT_PARAMETERS = ("instance", "dataset", "sample", "run", "status")


def read_export(reading: Reading) -> None:
    """Sets a tracker's own columns aside, and finds the runs' parameters in its export."""
    headers = set(reading.files[0].roles.folded)
    if not any(marks <= headers for marks in _TRACKERS):
        return
    reading.columns = [c for c in reading.columns if not _BOOKKEEPING.fullmatch(c.header)]
    for column in (c for c in reading.columns if fold(c.header) in ("state", "status")):
        finished = [name for name in column.names if is_success(fold(name))]
        if len(finished) == 1 < column.levels:
            reading.where[column.header] = finished[0]
            others = [name for name in column.names if name not in finished]
            reading.doubt("where", f"runs that are {listing(others)} are left out")
    if "algorithm" in reading.answers.roles:
        return
    labels = [column for column in reading.columns if fold(column.header) in ("name", "group")]
    free = [column for column in reading.free() if column not in labels]
    parameters = [column for column in free if _PARAMETER.match(column.header)]
    if not parameters:  # without a prefix, they stand before the metrics
        leading = takewhile(lambda column: column.hint.role or not quantity(column.header), free)
        parameters = [
            column
            for column in dict.fromkeys([*leading, *filter(is_setting, free)])
            if column.hint.role != "budget"
            and (len(column.known) or column.levels < len(column.codes))
        ]
    design = [c for c in parameters if c.hint.role in _NOT_PARAMETERS and c.hint.is_exact]
    reading.settings = [c for c in parameters if c not in design and not follows(c, design)]
    if reading.settings:
        reading.columns = [column for column in reading.columns if column not in labels]


def _add_settings(reading: Reading) -> None:
    """They are tuned where each algorithm has some, and a validation stands beside a test."""
    headers = [column.header for column in reading.settings]
    by, tested = (
        [one.name for one in reading.measures if phase.search(words(one.name))]
        for phase in (VALIDATION, TEST)
    )
    if reading.roles["algorithm"] and by and tested:
        reading.keys["tuning"] = {"over": headers, "by": by[0]}
    else:
        reading.keys["factors"] = headers


def _add_traces(reading: Reading, budget: Column) -> None:
    """A search keeps the best that it has found. A learner that falls back is worth its last."""
    runs = [c for role in ("dataset", "instance", "algorithm", "run") for c in reading.roles[role]]
    key = [column for column in [*runs, *reading.settings] if column.place != "headers"]
    measure, *others = reading.measures
    # What only ever grows along a run, such as the hours, is another budget.
    reading.measures = [measure, *(one for one in others if not rises(one.columns[0], key))]
    frame = values_of([budget, measure.columns[0]]).assign(run=groups(key, len(budget.codes)))
    steps = frame.sort_values(0).groupby("run")[1].diff()
    if measure.doubt and not reading.answers.direction and steps.sum():
        measure.keys["direction"] = "maximize" if steps.sum() > 0 else "minimize"
        measure.doubt = "from the way in which the values move along the budget"
    if (steps > 0).any() and (steps < 0).any() and not re.search("eval|fe", words(budget.header)):
        is_nameless = fold(budget.header) in ("x", "xs")
        reading.keys["traces"] = {"value": "last"} | ({"unit": "steps"} if is_nameless else {})


def add_wording(reading: Reading) -> None:
    """Accuracies are printed as percentages, and the study's parts keep their own nouns."""
    for measure in reading.measures:
        values = np.concatenate([column.known for column in measure.columns])
        is_rate = _RATE_OF_SUCCESS.search(words(measure.name)) or np.isin(values, (0, 1)).all()
        if is_rate and len(values) and 0 <= values.min() < values.max() <= 1:
            measure.keys["percent"] = True
    nouns: dict[str, str] = {}
    for role, known in _NOUNS.items():
        if len(columns := reading.roles[role]) == 1:
            first = words(columns[0].header).partition(" ")[0]
            nouns |= {role: known[first]} if first in known else {}
    if nouns:
        reading.keys["nouns"] = nouns


def add_experiment_keys(reading: Reading) -> None:
    roles = reading.roles
    if reading.settings:
        roles["algorithm"] = [c for c in roles["algorithm"] if c not in reading.settings]
        _add_settings(reading)
    if roles["budget"]:
        _add_traces(reading, roles["budget"][0])
    for column in reading.free():
        is_coarser = 1 < column.levels < distinct(roles["instance"])
        if column.hint.role == "cluster" and is_coarser and follows(column, roles["instance"]):
            roles["cluster"] = [column]
