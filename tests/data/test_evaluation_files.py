"""The files of lm-evaluation-harness, Inspect and IOHprofiler, and curves in JSON lists."""

import json

import pytest

from reportgen import Spec
from reportgen.ingest.load import load
from reportgen.readers.files import Memory
from tests.data.reading import read, read_spec, refusal


def maximize(name):
    return f"measures: {{'{name}': {{direction: maximize}}}}\n"


def lm_results(model, acc):
    results = {
        "arts": {"acc,none": 0.5, "alias": "arts"},
        "all": {"acc,none": 0.5},
        "art": {"acc,none": acc, "acc_stderr,none": 0.1, "alias": " - art"},
        "sums": {"exact_match,strict": 0.25, "exact_match,loose": 0.75},
        "prose": {"word_perplexity,none": 20.0, "word_perplexity_stderr,none": "N/A"},
    }
    config = {"model": "hf", "model_args": f"pretrained={model},dtype=auto"}
    return json.dumps({"results": results, "group_subtasks": {"arts": ["art"]}, "config": config})


def test_lm_eval_results_are_tasks_without_their_groups(project):
    project.write("1.json", lm_results("org/small", 0.25))
    project.write("2.json", lm_results("org/large,revision=step9", 0.75))
    spec = "results: ['*.json']\n"
    assert read_spec(project, spec + maximize("acc")).table() == {
        "org/small": {"art": 0.25},
        "org/large step9": {"art": 0.75},
    }
    for name, value in ("exact_match", 0.25), ("exact_match,loose", 0.75):
        assert read_spec(project, spec + maximize(name)).table()["org/small"] == {"sums": value}
    assert "minimized" in refusal(read_spec, project, spec + maximize("word_perplexity"))


def test_results_with_other_numbers_of_shots_say_so_in_their_names(project):
    for number, (model, shots) in enumerate([("a", 0), ("a", 5), ("b", 5)]):
        document = json.loads(lm_results(model, number / 4)) | {"n-shot": {"art": shots, "sums": 8}}
        project.write(f"{number}.json", json.dumps(document))
    assert read_spec(project, "results: ['*.json']\n" + maximize("acc")).table() == {
        "a (0-shot)": {"art": 0},
        "a (5-shot)": {"art": 0.25},
        "b (5-shot)": {"art": 0.5},
    }
    assert list(read_spec(project, "results: [1.json, 2.json]\n" + maximize("acc")).table()) == [
        *"ab"
    ]


def test_files_that_name_one_model_are_told_apart_by_their_paths(project):
    for folder, acc in ("zero", 0.25), ("five", 0.75):
        project.write(f"{folder}/results.json", lm_results("m", acc))
    reading = read_spec(project, "results: ['*/*.json']\n" + maximize("acc"))
    assert reading.table() == {"zero": {"art": 0.25}, "five": {"art": 0.75}}
    assert "another algorithm" in reading.warnings


def test_lm_eval_samples_are_items_of_their_task(project):
    for task in ("arc_easy", "sums"):
        lines = [
            {"doc_id": item, "doc": {}, "target": "\ud83d", "resps": [], "filter": name, "acc": acc}
            for name, scores in (("strict", [0, 1]), ("loose", [1, 1]))
            for item, acc in enumerate(scores)
        ]
        path = f"org__m/samples_{task}_2026-01-02T03-04-05.678.jsonl"
        project.write(path, "\n".join(map(json.dumps, lines)))
    data = read_spec(project, "results: ['*/*.jsonl']\n" + maximize("acc")).data
    assert list(data.algorithms) == ["org/m"]
    assert data.runs.datasets.tolist() == ["arc_easy", "arc_easy", "sums", "sums"]
    assert data.runs.recorded["acc"].tolist() == [0, 1, 0, 1]


def inspect_log(status="success"):
    grades = {("a", 1): "C", ("a", 2): "P", ("b", 1): "I", ("b", 2): "N", ("c", 1): True}
    samples = [
        {"id": item, "epoch": epoch, "scores": {"match": {"value": grade}}}
        for (item, epoch), grade in grades.items()
    ]
    samples.append({"id": "d", "epoch": 1, "scores": {}, "error": {"message": "lost"}})
    described = {"run_id": "r", "task": "sums", "model": "org/m"}
    return json.dumps({"version": 2, "status": status, "eval": described, "samples": samples})


def test_inspect_counts_grades_as_its_metrics_do_and_epochs_as_runs(project):
    reading = read(project, inspect_log("cancelled"), maximize("score"))
    assert reading.table() == {"org/m": {"a": 0.75, "b": 0, "c": 1, "d": None}}
    assert "'cancelled'" in reading.warnings


@pytest.mark.parametrize(
    ("content", "name"), [(inspect_log(), "Inspect"), (lm_results("m", 1), "lm-evaluation")]
)
def test_a_cut_off_log_names_its_harness(project, content, name):
    message = refusal(read, project, content[:-30], maximize("score"))
    assert name in message and "cut off" in message


def ioh_description(path="data/f1.dat"):
    runs = [
        {"instance": 1, "evals": 10, "best": {"evals": 4, "y": 2.5e-12}},
        {"instance": 2, "evals": 10, "best": {"evals": 1, "y": 3.0}},
    ]
    return json.dumps(
        {"function_id": 1, "function_name": "Sphere", "maximization": False}
        | {"algorithm": {"name": "ES"}, "scenarios": [{"dimension": 5, "path": path, "runs": runs}]}
    )


TRACES = "evaluations raw_y\n1 9.0\n4 0.0000000000\n10 7.0\nevaluations raw_y\n1 3.0\n"
OBJECTIVE = "measures: {objective: {direction: minimize}}\n"
IOH = "results: ['run/*.json']\n" + OBJECTIVE


def test_iohprofiler_gives_the_best_so_far_along_the_evaluations(project):
    project.write("run/f1.json", ioh_description())
    project.write("run/data/f1.dat", TRACES + "evaluations raw_y\n1 ")
    reading = read_spec(project, IOH)
    traces = reading.data.runs.traces
    assert (list(reading.data.algorithms), reading.instances) == (["ES"], ["f1 Sphere 5D"])
    assert traces.budget.tolist() == [1, 4, 10, 1, 10]
    assert traces.recorded["objective"].tolist() == [9, 2.5e-12, 2.5e-12, 3, 3]
    assert reading.data.facts.optimum.tolist() == [0]
    assert [file.name for file in reading.provenance.files] == ["run/f1.json", "run/data/f1.dat"]


def test_a_cut_off_trace_is_named(project):
    project.write("run/f1.json", ioh_description())
    project.write("run/data/f1.dat", TRACES[:30])
    message = refusal(read_spec, project, IOH)
    assert message.startswith("run/data/f1.dat:3:") and "IOHprofiler" in message


def test_a_description_reaches_no_file_outside_its_folder_or_from_a_report(project, monkeypatch):
    project.write("f1.dat", TRACES)
    project.write("run/f1.json", ioh_description("../f1.dat"))
    assert "read only each run's best" in read_spec(project, IOH).warnings
    monkeypatch.chdir(project.folder)
    spec = Spec(results=["r"], measures={"objective": {"direction": "minimize"}})
    loaded = load(spec, Memory({"r": ioh_description("f1.dat").encode()}))
    assert [file.name for file in loaded.provenance.files] == ["r"]


CURVE = {"instance": "p", "algorithm": "A", "xs": [1, 2, 3], "ys": [5, 9, 7], "size_of": [3, 4]}


def test_lists_that_the_spec_names_are_a_trace(project):
    options = "columns: {budget: xs, reward: ys}"
    for content in (json.dumps([CURVE]), json.dumps(CURVE)):
        traces = read(project, content, maximize("reward"), options).data.runs.traces
        assert traces.budget.tolist() == [1, 2, 3]
        assert traces.recorded["reward"].tolist() == [5, 9, 7]
    content = json.dumps([CURVE, CURVE | {"ys": [5]}], indent=1)
    assert "3 under 'xs' and 1 under" in refusal(
        read, project, content, maximize("reward"), options
    )


def test_a_single_list_counts_its_positions(project):
    reading = read(project, json.dumps([CURVE]), maximize("ys"), "columns: {run: position}")
    assert reading.table() == {"A": {"p": 7}}


def test_true_and_false_are_scores(project):
    content = "instance,A,B\np,True,False\nq,FALSE,false\nr,,false\n"
    reading = read(project, content, "algorithms: [A, B]\n" + maximize("correct"))
    assert reading.table() == {"A": {"p": 1, "q": 0, "r": None}, "B": {"p": 0, "q": 0, "r": 0}}
