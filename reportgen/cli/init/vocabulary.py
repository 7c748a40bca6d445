"""What the words in a header suggest. The spec that is written is explicit, so these may grow."""

import re

from reportgen.names import fold
from reportgen.spec.experiment import sounds_like_time

# By preference.
_SYNONYMS = {
    "instance": "instance id|instance name|inputfilename|problem|benchmark|sample|fold|graph|task|"
    "function|filename|file|case|name|id",
    "algorithm": "solvername|solver|method|classifier|heuristic|algo|alg|optimizer|learner|model|"
    "tool|version|release",
    "dataset": "data set|family|suite",
    "run": "seed|repetition|rep|replicate|trial|executionid|execution|run id",
    "status": "runstatus|found|solved|success|outcome",
    "limit": "timeout|time limit|timelimit|cutoff",
    "optimum": "opt|optimal|bks|best known|bkv|best known value|best-known|bestknown",
    "size": "n|nodes|vertices|dimension|dim",
    "measure": "metricname|metric|indicator",
    "value": "metricvalue",
}
SYNONYMS = {role: names.split("|") for role, names in _SYNONYMS.items()}
_MORE_IS_BETTER = re.compile(
    r"\b(acc|accuracy|auc|roc|auroc|"
    r"f1|precision|recall|score|profit|reward|fitness|hv|hypervolume|r2|"
    r"throughput|utility|bleu|ndcg)\b"
)
_LESS_IS_BETTER = re.compile(
    r"cost|error|loss|objective|length|distance|makespan|memory|misclass"
    r"|\b(mse|rmse|mae|gap|gd|igd)\b"
)
_METADATA = re.compile(
    r"(#|no\.? |num(ber)? (of )?|n )\s*[a-z].*|%.*|outliers? perc\w*"
    r"|[nmkd]|id|year|length|train|test"
    r"|samples?|features?|attributes?|classes|dimensions?|instances|edges|variables|constraints"
    r"|.*\b(std|sd|stdev|stddev)"
)


def _words(text: str) -> str:
    return re.sub(r"\W+", " ", fold(text))


def quantity(text: str) -> str | None:
    """The word that names something measured."""
    words = _words(text)
    match = _LESS_IS_BETTER.search(words) or _MORE_IS_BETTER.search(words)
    return match[0] if match else "time" if sounds_like_time(words) else None


def direction(text: str) -> str | None:
    if word := quantity(text):
        return "maximize" if _MORE_IS_BETTER.fullmatch(word) else "minimize"
    return None


def sounds_like_run(text: str) -> bool:
    return bool(re.fullmatch(r"(run|seed|rep|trial)[ -]?\d*", fold(text)))


def is_metadata(header: str) -> bool:
    """A fact about an instance, or a statistic of other columns."""
    return bool(_METADATA.fullmatch(fold(header)))
