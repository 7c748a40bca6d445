"""What the findings on untidy studies say, against what is recomputed from the raw rows."""

import re
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from bs4 import BeautifulSoup
from docx import Document
from pypdf import PdfReader
from scipy import stats

import reportgen
from reportgen.document.plain import plain
from reportgen.document.printed_numbers import PrintedNumber
from tests.answers.untidy import untidy
from tests.frozen import blank_figures
from tests.support import needs_pango, passages

N = r"(−?[\d.,]*\d(?: × 10\S+)?)"
COUNTS = re.compile(
    r"\b(It|it|[A-F]),? beats ([A-F]) on (\d+|none) of (\d+) \w+ and loses on (\w+)"
)
EFFECT = re.compile(rf"[Ii]ts y is {N} (lower|higher) on average(?: \(95% interval {N} to {N}\))?")
BETTER = re.compile(
    r"\b([A-F]) is significantly better than (every other algorithm|[A-F, and]*[A-F])"
)
OFTEN = re.compile(r"\b([A-F]) wins (?:significantly )?more often than (each rival|[A-F])")
FAILED = re.compile(r"([A-F]) has a failed run on (\d+) instances?, and ([A-F]) on (\w+)\.")
RIGHT = re.compile(rf"([A-F]) gets {N}% of (\d+) instances right, against {N}% for ([A-F])")
CARRIED = re.compile(r"lead(?: of ([A-F]) over ([A-F]))? comes from the class “(\w+)")
ADVICE = re.compile(r"\bspec\b|would be safer|mark the run|\byour?\b", re.IGNORECASE)
COMPARISON = [{"kind": "comparison", "scale": "difference"}]
OTHERS = [
    "friedman",
    "mixed_model",
    "summary",
    {"kind": "bayesian", "rope": 1, "samples": 1000},
    {"kind": "comparison", "test": "t"},
    "per_instance",
    "runtime",
    "performance_profile",
    "results_table",
]


def whole(word):
    return int(word.replace("none", "0"))


def says(text, value):
    return PrintedNumber.of(text).stands_for(value)


def interval(gaps):
    return stats.t.interval(0.95, len(gaps) - 1, fmean(gaps), stats.sem(gaps) or 1e-300)


def rivals(study, name, words):
    every = set(study.frame.algorithm) - {name}
    return every if words.startswith(("each", "every")) else re.findall(r"\b[A-F]\b", words)


def checked_sentences(study, finding, caveats=""):
    """Asserts what each sentence claims, and names the kinds of sentence that it met."""
    text, featured = f"{finding} {caveats}", None
    if found := COUNTS.search(finding):
        featured = (finding[0] if found[1] in ("It", "it") else found[1]), found[2]
        duel = study.duel(*featured)
        assert list(map(whole, found.groups()[2:])) == duel.counts
        assert ("On matched runs" in finding) == bool(duel.trimmed)
        assert not any(duel.failures) or FAILED.search(text)
        yield "matched" if duel.trimmed else "counts"
    if found := EFFECT.search(finding):
        turn = -1 if found[2] == "lower" else 1
        assert says(found[1], turn * fmean(duel.gaps))
        if found[3]:
            low, high = sorted(turn * end for end in interval(duel.gaps))
            assert says(found[3], low) and says(found[4], high)
        yield "effect"
    for name, words in BETTER.findall(finding):
        for rival in rivals(study, name, words):
            assert max(study.sign * end for end in interval(study.duel(name, rival).gaps)) < 0
            yield "better"
    for name, words in OFTEN.findall(finding):
        for rival in rivals(study, name, words):
            wins, _, losses = study.duel(name, rival).counts
            assert wins > losses
            yield "often"
    for a, count, b, other in FAILED.findall(text):
        if featured and {a, b} == set(featured):
            assert [int(count), whole(other)] == study.duel(a, b).failures
            yield "failures"
    if found := RIGHT.search(finding):
        a, own, n, other, b = found.groups()
        featured, means = (a, b), study.frame.groupby("algorithm").y.mean()
        assert says(own, 100 * means[a]) and says(other, 100 * means[b])
        assert int(n) == study.frame.instance.nunique()
        yield "accuracies"
    for a, b, family in CARRIED.findall(text):
        others = set(study.frame.instance[study.frame["class"] != family])
        signs = [
            s for i, s in study.duel(*((a, b) if a else featured)).signs.items() if i in others
        ]
        assert sum(s < 0 for s in signs) <= 0.6 * np.count_nonzero(signs)
        yield "carried"


def test_each_sentence_of_a_comparison_follows_from_the_rows():
    met = Counter()
    for seed in range(120):
        study = untidy(seed)
        report = study.build(analyses=COMPARISON)
        (finding,) = report.findings
        met.update(checked_sentences(study, finding, " ".join(report.caveats)))
    kinds = {"counts", "matched", "effect", "better", "often", "failures", "accuracies", "carried"}
    assert set(met) == kinds


def test_every_pair_of_a_comparison_follows_from_the_rows():
    for seed in range(60):
        study = untidy(seed)
        for pair in study.build(analyses=COMPARISON).analyses["comparison"].results[0].pairs:
            duel = study.duel(pair.a, pair.b)
            assert [pair.wins, pair.n, pair.losses] == duel.counts, seed
            assert pair.shared_runs_only == duel.trimmed, seed
            assert [pair.n - pair.a_solved, pair.n - pair.b_solved] == duel.failures, seed
            assert pair.estimate == (pytest.approx(fmean(duel.gaps)) if duel.gaps else None), seed


def test_a_hypothesis_counts_the_same_runs_and_no_failure_as_a_success():
    claim = {"id": "h", "algorithm": "A", "against": "B", "p0": 0.5, "ties": "failure"}
    for seed in (seed for seed in range(50) if seed % 5):  # a charged time is only a bound
        study = untidy(seed)
        wins, n, _ = study.duel("A", "B").counts
        if n:
            (finding,) = study.build(hypotheses=[claim], analyses=["binomial_test"]).findings
            assert f" on {wins} of {n} instance" in finding, seed


def test_the_bayesian_counts_and_equivalence_follow_from_the_rows():
    analyses = [{"kind": "bayesian", "rope": 2.5, "samples": 1000, "algorithms": ["A", "B"]}]
    verdicts = Counter()
    for study in map(untidy, range(80)):
        duel = study.duel("A", "B")
        if len(duel.gaps) < 2 or any(duel.failures):
            continue
        report, gaps = study.build(analyses=analyses), np.array(duel.gaps)
        (pair,) = report.analyses["bayesian"].results[0].pairs
        assert pair.within == np.sum(np.abs(gaps) <= 2.5 + 1e-9)
        assert pair.a_beyond == np.sum(study.sign * gaps < -2.5 - 1e-9)
        if "are practically equivalent" in report.findings[0]:
            assert 2 * pair.within > len(gaps) and abs(gaps.mean()) <= 2.5
        verdicts[pair.verdict] += 1
    assert verdicts["equivalent"] and verdicts["undecided"]


@pytest.mark.parametrize("kind", ["friedman", "mixed_model"])
def test_the_counts_of_a_ranking_follow_from_the_rows(kind):
    counted = 0
    for study in map(untidy, range(70)):
        frame = study.frame
        is_whole = len(frame) == frame.instance.nunique() * frame.algorithm.nunique()
        if (
            is_whole
            and not frame.run.any()
            and frame.y.notna().all()
            and "limit" not in study.measure
        ):
            if kind == "mixed_model" and (frame.status != "ok").any():
                continue
            for a, b, *counts in COUNTS.findall(study.build(analyses=[kind]).findings[0]):
                assert list(map(whole, counts)) == study.duel(a, b).counts
                counted += 1
    assert counted > 10


@pytest.mark.parametrize("analysis", [None, *OTHERS], ids=str)
def test_every_finding_is_short_and_gives_the_author_no_advice(analysis):
    built = 0
    for seed in range(20):
        claims = [{"id": "h", "algorithm": "A", "against": "B", "p0": 0.5}]
        keys = {"analyses": [analysis]} if analysis else {"hypotheses": claims}
        try:
            report = untidy(seed).build(**keys)
        except reportgen.ReportgenError:
            continue
        built += 1
        assert len(report.findings) <= 2
        for one in report._outputs.document.conclusions:
            text = plain(one.content)
            assert not ADVICE.search(text) and not re.search(r"(^|\. )“", text), text
            if not one.is_caveat and one.id.endswith("finding"):
                assert len(text.split()) <= 60, text
                assert len(re.split(r"(?<=\.) ", text)[0].split()) <= 25, text
        assert not [line for line in passages(report) if "**" in line and "\t" not in line]
    assert built


def squeezed(text):
    return re.sub(r"[^0-9A-Za-z]", "", text)


@needs_pango
@pytest.mark.parametrize("seed", [3, 10, 16, 22])
def test_every_format_says_what_the_rows_say(tmp_path, seed):
    study = untidy(seed)
    with blank_figures():
        spec = study.spec(analyses=COMPARISON, layout="brief")
        report = reportgen.build(spec, tmp_path, "html,pdf,markdown,latex,docx")
    (finding,) = report.findings
    assert list(checked_sentences(study, finding, " ".join(report.caveats)))
    latex = (tmp_path / "latex" / "appendix.tex").read_text(encoding="utf-8")
    texts = [
        (tmp_path / "summary.md").read_text(encoding="utf-8"),
        BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser").get_text(),
        "".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages),
        "".join(one.text for one in Document(tmp_path / "report.docx").paragraphs),
        re.sub(r"\\[a-zA-Z]+", "", latex),
    ]
    # References and mathematics, which each format sets in its own way, stand in brackets.
    for piece in re.split(r"\([^()]*\)|\. ", " ".join([finding, *report.caveats])):
        assert all(squeezed(piece) in squeezed(text) for text in texts), piece
