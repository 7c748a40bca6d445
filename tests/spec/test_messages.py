import time

import pytest

from reportgen import ReportgenError
from reportgen.spec_file import parse_spec
from tests.support import COST

CLAIM = "hypotheses: [{id: h, algorithm: A, against: B, %s}]"


def parse(text):
    return parse_spec(text.encode() if isinstance(text, str) else text, "s.yaml")[0]


def faults(text):
    with pytest.raises(ReportgenError) as raised:
        parse(text)
    return str(raised.value).splitlines()


def test_all_mistakes_are_told_at_once_in_order():
    text = """\
titel: x
results:
  - path: "{algoritm}.csv"
    columns: {costs: z}
algorithms: [A, B, A]
measures:
  cost: {direction: minimise}
  time:
hypotheses:
  - id: h
    algorithm: A
    against: b
    measure: cost
    p0: 80
    α: x
analyses:
  - fridman
  - {kind: summary, alpah: 0.1}
  - {kind: consensus, of: [nothing]}
"""
    expected = [
        (1, "unknown key 'titel'. Did you mean 'title'?"),
        (3, "Did you mean 'algorithm'?"),
        (4, "Did you mean 'cost'?"),
        (5, "algorithm 'A' is there twice"),
        (7, "Did you mean 'minimize'?"),
        (8, "`direction` is missing"),
        (12, "Did you mean 'B'?"),
        (14, "Write 80% as 0.8"),
        (15, "must be a number"),
        (17, "Did you mean 'friedman'?"),
        (18, "Did you mean 'alpha'?"),
        (19, "there is no earlier analysis 'nothing'"),
    ]
    for found, (line, words) in zip(faults(text), expected, strict=True):
        assert found.startswith(f"s.yaml:{line}: ") and words in found


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "`reportgen init` writes one"),
        (COST + "version: 2", 3, "reads version 1"),
        (COST + "title: a\ntitle: b", 4, "also on line 3"),
        (COST + "title: a: b", 3, "in quotes"),
        (COST + "authors:\n\t- me", 4, "not tabs"),
        (COST + "---\ntitle: x", 4, "second document"),
        (COST + 'font: "C:\\Users\\me.ttf"', 3, "Write paths with /"),
        (COST + CLAIM % "p0: 0.5, p1: 0.5", 3, "p1"),
        (COST + CLAIM % "p0: 0.5, α: 0.1, alpha: 0.1", 3, "given twice"),
        (COST + CLAIM % "p0: 0.5, gamma0: 0,05", 3, "write numbers like 0.05"),
        (COST.replace("minimize", "minimize, limit: 3,600"), 2, "A comma ends a value"),
        (COST.replace("minimize", "minimize, limit:3600"), 2, "space after the colon"),
        (COST.replace("minimize", "minimize, accept: timeout, memout"), 2, "go in [ ]"),
        (COST.replace("minimize", "maximize, limit: 5"), 2, "is a time"),
        (COST.replace("cost", "Size"), 2, "is the name of a role"),
        (COST.replace("results.csv", "runs/{algorithm}.csv"), 1, "Put a pattern in quotes"),
        (COST.replace("results.csv", "*.csv"), 1, "Put a pattern in quotes"),
        (
            COST + "algorithms: [A, optimum]\n" + CLAIM.replace("B", "optimum") % "p0: 0.5",
            4,
            "both a keyword and an algorithm",
        ),
    ],
)
def test_one_mistake(text, line, words):
    [found] = faults(text)
    assert found.startswith(f"s.yaml:{line}: ") and words in found


def test_names_are_text():
    spec = parse(COST + "algorithms: [2.10, 007, no, NA, null, 1e3, {name: on, label: 1.0}]")
    assert [a.name for a in spec.algorithms] == ["2.10", "007", "no", "NA", "null", "1e3", "on"]


def test_greek_keys_words_for_cases_and_aliases():
    spec = parse(
        COST + "hypotheses:\n"
        "- &h {id: a, algorithm: A, against: B, p0: 0.5, γ0: 0.1, β: 0.1, case: at_most}\n"
        "- {<<: *h, id: b, α: 0.01}\n"
    )
    found = [(h.id, h.gamma0, h.alpha, h.beta, h.case) for h in spec.hypotheses]
    assert found == [("a", 0.1, 0.05, 0.1, 2), ("b", 0.1, 0.01, 0.1, 2)]


TEXT = "title: Génétique\n" + COST


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("é", "e\u0301"),
        TEXT.replace(": ", ":\xa0"),
        f"```yaml\n{TEXT}```\n",
        f"---\n{TEXT}...\n",
    ],
    ids=range(8),
)
def test_ways_of_saving_a_spec(saved):
    assert parse(saved) == parse(TEXT)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#" * 300_000, "the limit for a spec"),
        ("title: " + "[" * 100_000, "nested over 20 deep"),
        (BOMB, "with its aliases expanded"),
        ("title: &a [*a]", "names no anchor"),
    ],
    ids=["size", "depth", "aliases", "cycle"],
)
def test_limits_are_quick(text, words):
    start = time.process_time()
    [found] = faults(text)
    assert words in found
    assert time.process_time() - start < 5
