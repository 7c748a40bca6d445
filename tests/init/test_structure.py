"""Roles come from the shape of a table, whatever its headers are."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reportgen.cli.init.command import understood, write_first_spec
from reportgen.cli.init.reading import Answers
from reportgen.cli.init.vocabulary import quantity
from tests.data.reading import Reading
from tests.data.test_history_files import write_asv

TREES = ["alder", "birch", "cedar"]
PLACES = ["oslo", "lima", "bern", "rome", "kyiv", "baku", "doha", "riga", "suva", "male"]


def study(state=0, **levels):
    """A row for each combination. `y` depends mostly on the second column, as on an instance."""
    frame = pd.DataFrame(itertools.product(*levels.values()), columns=list(levels))
    generator = np.random.default_rng(state)
    first, second = (pd.factorize(frame.iloc[:, at])[0] for at in (0, 1))
    base = generator.uniform(0.5, 0.9, second.max() + 1)[second]
    return frame.assign(y=(base + 0.01 * first + generator.normal(0, 0.002, len(frame))).round(5))


def wide(frame):
    return frame.pivot(index=frame.columns[1], columns=frame.columns[0], values="y").reset_index()


class Init:
    def __init__(self, project, files, **answers):
        files = files if isinstance(files, dict) else {"a.csv": files}
        texts = {n: f if isinstance(f, str) else f.to_csv(index=False) for n, f in files.items()}
        paths = [project.write(name, text) for name, text in texts.items()]
        reading, text = write_first_spec(paths, project.spec, True, Answers(**answers))
        self.question, self.guesses = reading.question, "\n".join(text.guesses)
        self.text, self.spec = project.spec.read_text(), project.spec

    @property
    def data(self):
        assert not self.question
        return Reading(self.spec).data

    @property
    def shape(self):
        return " × ".join(re.findall(r"\d+", understood(self.data).partition(";")[0]))


@pytest.mark.parametrize("seed", range(6))
def test_nonsense_headers_in_any_order_of_rows_and_columns(project, seed):
    frame = study(seed, u=TREES, v=PLACES, w=range(4)).assign(
        made=lambda f: f.u.map({"alder": "0.9.1", "birch": "2.6", "cedar": "1.0.3"}),
        tag=lambda f: "t/" + f.v.map(PLACES.index).astype(str) + "/long-alias",
        mode="aws",
    )
    shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    init = Init(project, shuffled)
    assert init.data.algorithms == TREES
    assert init.shape == "3 × 10 × 4"
    expected = frame.groupby("u").y.mean().to_numpy()
    assert init.data.scores("result").values.mean(axis=0) == pytest.approx(expected)


@pytest.mark.parametrize(("header", "way"), [("test/sMAPE", "minimize"), ("items/s", "maximize")])
def test_only_a_whole_unit_after_a_slash_makes_a_rate(header, way):
    assert quantity(header)[1:] == (way, True)


def test_curves_without_a_seed_are_runs_in_their_order(project):
    frame = study(agent=TREES, task=PLACES[:4], seed=range(3), step=range(0, 100, 10))
    frame = frame.assign(reward=frame.y + frame.step + frame.seed)
    init = Init(project, frame.drop(columns=["seed", "y"]))
    assert init.shape == "3 × 4 × 3"
    last = frame[frame.step == 90].groupby("agent").reward.mean().to_numpy()
    assert init.data.scores("reward").values.mean(axis=0) == pytest.approx(last)


def test_rows_that_repeat_one_result_are_no_instances_and_inputs_no_measures(project):
    steps = pd.DataFrame({"operation": range(1, 7), "setup_time": [3.5, 1, 4, 1.5, 9, 2]})
    frame = study(algorithm=TREES, problem=PLACES).merge(steps, how="cross")
    frame = frame.assign(setup_time=frame.setup_time + frame.problem.map(PLACES.index))
    init = Init(project, frame.rename(columns={"y": "seconds"}))
    assert init.shape == "3 × 10 × 6" and list(init.data.spec.measures) == ["seconds"]
    assert "do not change with 'operation'" in init.guesses


def test_a_size_that_goes_with_the_model_is_not_the_instance(project):
    models = pd.DataFrame(
        {"model": [*PLACES, "oslo"], "pixels": [224, 256, 384, 512] * 2 + [64] * 3}
    )
    files = {
        f"{name}.csv": models.assign(top1=models.index / 7 + at) for at, name in enumerate(TREES)
    }
    assert sorted(Init(project, files).data.instances.names) == TREES


def test_a_step_with_a_word_before_it_is_a_budget(project):
    frame = study(agent=TREES, env_step=range(0, 5000, 100)).assign(rew=lambda f: f.env_step + f.y)
    init = Init(project, frame.assign(y=frame.rew * 1.01))
    assert init.shape == "3 × 1" and list(init.data.spec.measures) == ["rew"]


def test_a_nameless_family_beside_the_times_is_a_measure_too(project):
    table = wide(study(u=TREES, v=PLACES)).set_index("v")
    frame = pd.concat([table.add_suffix("_runtime"), (table * 900).add_suffix("_of")], axis=1)
    init = Init(project, frame.rename_axis("file").reset_index())
    assert list(init.data.spec.measures) == ["runtime", "of"] and "of: " in init.guesses


@pytest.mark.parametrize(("sign", "way"), [(1, "maximize"), (-1, "minimize")])
def test_the_best_run_shows_the_direction(project, sign, way):
    frame = study(solver=TREES, function=PLACES).rename(columns={"y": "mean_fitness"})
    init = Init(project, frame.assign(best_fitness=frame.mean_fitness + sign / 9))
    assert init.data.spec.measures["mean_fitness"].direction == way and not init.guesses


@pytest.mark.parametrize(
    "beside", [{"kept": [100, -1], "seen": [5, 0.9]}, {"y_q025": [-1, 1], "y_q975": [1, 1]}]
)
def test_complements_and_quantiles_are_no_instances(project, beside):
    frame = pd.DataFrame({"model": PLACES, "elan": np.linspace(40, 70, 10).round(1)})
    frame = frame.assign(**{name: at + by * frame.elan for name, (at, by) in beside.items()})
    assert Init(project, frame).shape == "10 × 1"


def test_an_object_of_named_records_is_a_table(project):
    table = wide(study(u=TREES, v=PLACES)).set_index("v").T.add_prefix("acc.")
    assert Init(project, {"a.json": table.to_json(orient="index")}).shape == "3 × 10"


def test_counts_alone_are_a_question(project):
    frame = study(solver=TREES, problem=PLACES)
    frame = frame.assign(num_rows=(frame.y * 1e5).round(), total_size=(frame.y * 7e5).round())
    assert "--measure" in Init(project, frame.drop(columns="y")).question


def test_a_single_record_is_a_question(project):
    init = Init(project, {"a.json": '{"cpus": 8, "libs": {"x": {"kb": 7}, "y": {"kb": 9}}}'})
    assert "single record" in init.question


def test_two_columns_of_one_size_are_a_question_that_its_own_flags_answer(project):
    path = project.write("a.csv", study(u=TREES, v=PLACES[:3]).to_csv(index=False))
    asked = project.run("init", path, "--out", project.spec)
    offers = [line.split() for line in asked.err.splitlines() if line.startswith("  --")]
    assert asked.status == 2 and len(offers) == 2
    found = []
    for flags in offers:
        run = project.run("init", path, "--out", project.spec, "--force", "--maximize", *flags)
        assert run.status == 0 and "GUESS" not in project.spec.read_text()
        assert "3 algorithms × 3 instances; result, higher is better" in run.out
        found.append(Reading(project.spec).data.algorithms)
    assert sorted(found) == [TREES, ["bern", "lima", "oslo"]]


def test_a_flag_that_names_no_column_is_refused(project):
    path = project.write("a.csv", study(solver=TREES, task=PLACES).to_csv(index=False))
    for flag in ("--algorithm", "--measure"):
        run = project.run("init", path, "--out", project.spec, flag, "solvr")
        assert run.status == 2 and "Did you mean 'solver'" in run.err


def test_a_further_column_of_the_key_is_never_taken_for_repeats(project):
    frame = study(solver=TREES, task=PLACES, flavour=["sweet", "sour"])
    assert "--algorithm solver --algorithm flavour" in Init(project, frame).question
    answered = Init(project, frame, roles={"algorithm": ["solver", "flavour"]})
    assert answered.shape == "6 × 10"


def test_a_column_that_goes_with_only_some_algorithms_is_part_of_their_names(project):
    frame = study(solver=["a x", "a y", "b z", "c x"], task=PLACES)
    frame[["solver", "flavour"]] = frame.solver.str.split(expand=True)
    assert Init(project, frame).data.algorithms == ["a x", "a y", "b z", "c x"]


def test_rows_that_nothing_tells_apart_are_runs_even_beside_a_count_and_a_note(project):
    frame = study(solver=TREES, task=PLACES, again=range(4)).drop(columns="again")
    frame["visited"] = np.random.default_rng(0).integers(10_000, size=len(frame))
    frame["note"] = np.where(np.arange(len(frame)) % 17, "quiet", "loud")
    assert Init(project, frame).shape == "3 × 10 × 4"


def test_a_seed_that_differs_on_every_instance_does_not_replace_it(project):
    frame = study(method=TREES, task=PLACES, seed=range(3))
    frame["seed"] += 10 * frame.task.map(PLACES.index)
    assert Init(project, frame).shape == "3 × 10 × 3"


def test_a_row_name_does_not_make_a_long_table_wide(project):
    frame = study(algorithm=TREES, task=PLACES).rename(columns={"y": "C2ST"})
    frame = frame.assign(MMD=frame.C2ST**2, folder=[f"x{n * 7919:x}" for n in frame.index])
    assert Init(project, frame).data.algorithms == TREES


def test_facts_beside_the_algorithms_are_left_out_and_named(project):
    frame = wide(study(u=TREES, file=PLACES))
    frame = frame.assign(span=range(5000, 5010), share=np.linspace(0.01, 0.9, 10), odd=[0, 1] * 5)
    init = Init(project, frame)
    assert init.data.algorithms == TREES
    assert "left out 'span', 'share', 'odd'" in init.guesses


def test_a_far_slower_algorithm_stays(project):
    frame = wide(study(u=[*TREES, "dogwood"], file=PLACES))
    frame["birch"] *= 1e4
    frame["dogwood"] *= 1e3
    assert Init(project, frame).data.algorithms == [*TREES, "dogwood"]


def test_a_leaderboard_with_more_models_than_tasks(project):
    tasks = [*PLACES[:4], "Object Distance"]
    frame = wide(study(task=tasks, name=[f"{a}-{b}" for a in TREES for b in PLACES[:3]]))
    frame.insert(1, "Average", frame[tasks].mean(axis=1))
    frame.insert(1, "params (M)", np.arange(9) * 100.5 + 80)
    init = Init(project, frame)
    assert understood(init.data) == "9 algorithms × 5 instances; result, higher is better"


def test_headers_that_join_an_algorithm_and_a_measure(project):
    rows = "".join(f"{p},1,5,SAT,2,6,UNKNOWN\n" for p in PLACES)
    data = Init(project, "file,a_time,a_cost,a_end,b_time,b_cost,b_end\n" + rows).data
    assert (data.algorithms, list(data.spec.measures)) == (["a", "b"], ["time", "cost"])


def test_a_file_without_a_header_is_a_question(project):
    content = study(u=TREES, v=PLACES).to_csv(index=False, header=False)
    assert "--algorithm column1 --instance column2" in Init(project, content).question
    assert Init(project, content, roles={"algorithm": ["column1"]}).data.algorithms == TREES


@pytest.mark.parametrize(
    ("layout", "pattern"),
    [
        ("r/{a}/{p}.csv", "r/{algorithm}/{instance}.csv"),
        ("r/{p}/{a}/log.csv", "r/{instance}/{algorithm}/log.csv"),
        ("r/out_{a}-{p}.csv", "r/out_{algorithm}-{instance}.csv"),
    ],
)
def test_a_tree_of_curves_becomes_one_pattern(project, layout, pattern):
    frame = study(a=TREES, p=PLACES, seed=range(2), step=range(100, 700, 100))
    frame = frame.rename(columns={"y": "reward"})
    files = {
        layout.format(a=a, p=p): rows.drop(columns=["a", "p"])
        for (a, p), rows in frame.groupby(["a", "p"])
    }
    init = Init(project, files)
    assert f'path: "{pattern}"' in init.text and "traces: {value: last}" in init.text
    last = frame[frame.step == 600].groupby("a").reward.mean().to_numpy()
    assert init.data.scores("reward").values.mean(axis=0) == pytest.approx(last)


def test_no_pattern_takes_in_a_file_that_was_not_named(project):
    frame = study(a=TREES, instance=PLACES).rename(columns={"y": "cost"})
    files = {f"{a}.csv": rows.drop(columns="a") for a, rows in frame.groupby("a")}
    project.write("other.csv", files["alder.csv"].to_csv(index=False))
    assert Init(project, files).data.algorithms == TREES


@pytest.mark.parametrize(
    ("name", "direction", "is_sure"),
    [
        ("neg_logloss", "maximize", True),
        ("test_neg_mean_squared_error", "maximize", True),
        ("MeanReward", "maximize", True),
        ("top1_err", "minimize", False),
        ("samples/s", "maximize", True),
        ("Brier score", "minimize", True),
        ("C2ST ↓", "minimize", True),
        ("score", "maximize", False),
    ],
)
def test_a_direction_comes_from_the_whole_name(name, direction, is_sure):
    assert quantity(name)[1:] == (direction, is_sure)


def test_a_spread_is_no_measure_and_a_known_name_no_guess(project):
    frame = study(algo=TREES, env=PLACES).rename(columns={"y": "mean_reward"})
    init = Init(project, frame.assign(std_reward=frame.mean_reward / 7))
    assert list(init.data.spec.measures) == ["mean_reward"] and "GUESS" not in init.text


def analyses(project, files):
    paths = [project.write(name, frame.to_csv(index=False)) for name, frame in files.items()]
    run = project.run("init", *paths, "--out", project.spec)
    assert run.status == 0, run.err
    return project.build().analyses, Path(project.spec).read_text()


def test_nights_get_a_gate_and_a_history_for_each_measure(project):
    frame = study(night=[f"2026-03-{day:02}" for day in range(1, 11)], instance=PLACES)
    frame = frame.assign(time=frame.y, memory=frame.y * 50).drop(columns="y")
    found, text = analyses(project, {"a.csv": frame})
    assert list(found) == ["release_gate", "release_history", "gate-memory", "history-memory"]
    assert "baseline: recent, on_incomplete: fail, max_new_crashes: 0" in text


def test_seeded_rewards_get_scores_and_few_tasks_the_t_test(project):
    frame = study(agent=TREES, task=PLACES[:4], seed=range(3)).rename(columns={"y": "reward"})
    found, text = analyses(project, {"a.csv": frame})
    assert list(found)[:2] == ["scores", "comparison"] and "test: t" in text


def test_switches_are_factors(project):
    frame = study(gate=["on", "off"], task=PLACES, skip=["on", "off"], seed=range(2))
    found, text = analyses(project, {"a.csv": frame.rename(columns={"y": "accuracy"})})
    assert "factors: [gate, skip]" in text and {"comparison", "factors"} <= set(found)


def test_settings_are_tuned_on_the_validation(project):
    frame = study(method=TREES, task=PLACES, lr=[0.1, 0.01]).rename(columns={"y": "val_acc"})
    init = Init(project, frame.assign(test_acc=frame.val_acc - 0.01))
    assert "tuning: {over: [lr], by: val_acc}" in init.text and init.data.algorithms == TREES


def test_items_on_one_passage_are_a_cluster(project):
    frame = study(model=TREES, question=PLACES)
    frame["passage"] = frame.question.map(PLACES.index) // 2
    assert len(set(Init(project, frame).data.facts.cluster)) == 5


@pytest.mark.parametrize(
    ("header", "row", "factors"),
    [
        (
            "number,value,datetime_start,duration,params_depth,params_eta,state",
            "{n},{y},2026-01-01 10:0{n},0 days 00:0{n},{depth},{eta},{state}",
            ["params_depth", "params_eta"],
        ),
        (
            "run_id,experiment_id,status,metrics.loss,params.depth,params.eta,tags.mlflow.runName",
            "a{n}f,1,{state},{y},{depth},{eta},owl-{n}",
            ["params.depth", "params.eta"],
        ),
        (
            "Name,State,Created,Runtime,depth,eta,val/loss,_wandb",
            "owl-{n},{state},2026-01-01T10:0{n},1{n},{depth},{eta},{y},",
            ["depth", "eta"],
        ),
    ],
)
def test_a_trackers_export_offers_its_parameters_as_factors(project, header, row, factors):
    rows = (
        row.format(
            n=n, y=0.3 + n / 50, depth=n % 2, eta=n / 7, state="finished" if n else "running"
        )
        for n in range(8)
    )
    data = Init(project, "\n".join([header, *rows, ""])).data
    assert (data.spec.factors, len(data.algorithms), len(data.spec.measures)) == (factors, 7, 1)


def test_a_spec_for_a_paper_has_one_test(project):
    path = project.write("a.csv", study(solver=TREES, problem=PLACES).to_csv(index=False))
    assert project.run("init", path, "--layout", "brief", "--out", project.spec).status == 0
    assert "layout: brief" in project.spec.read_text()
    assert list(project.build().analyses) == ["comparison", "results_table"]


def test_like_markdown_tables_under_headings_are_instances_and_bold_numbers_count(project):
    def table(place, own):
        rows = (f"| {u} | {'**' * (u == 'birch')}{y}{'**' * (u == 'birch')} |" for u, y in own)
        return f"## {place}\n\n| Algorithm | Cost |\n| --- | --- |\n" + "\n".join(rows) + "\n\n"

    frame = study(u=TREES, v=PLACES[:4])
    text = "".join(table(place, own[["u", "y"]].to_numpy()) for place, own in frame.groupby("v"))
    data = Init(project, {"a.md": "# Results\n\n" + text}).data
    assert sorted(data.instances.names) == sorted(PLACES[:4])
    assert data.scores("cost").values.mean(axis=0) == pytest.approx(frame.groupby("u").y.mean())


def test_a_lone_column_called_all_amid_the_algorithms_is_one(project):
    frame = wide(study(u=["fcn", "nne", "ALL", "resnet"], v=PLACES))[
        ["v", "fcn", "nne", "ALL", "resnet"]
    ]
    assert "ALL" in Init(project, frame).data.algorithms
    assert "ALL" not in Init(project, frame[["v", "fcn", "nne", "resnet", "ALL"]]).data.algorithms


def test_free_text_and_the_names_of_runs_do_not_displace_the_design(project):
    frame = study(model=TREES, item_no=range(100, 200), seed=range(2)).rename(
        columns={"item_no": "id"}
    )
    answers = [f"text {at}" if at % 3 else f"usual {at % 200}" for at in range(len(frame))]
    frame = frame.assign(answer=answers, run_name=frame.model + "-s" + frame.seed.astype(str))
    assert Init(project, frame.rename(columns={"y": "f1"})).shape == "3 × 100 × 2"


def test_the_spec_for_asv_also_reads_the_next_machines_folder(project):
    for day, commit in enumerate("ab"):
        write_asv(project, commit, day, {"time_x": [[1 + day], []]})
    assert project.run("init", project.folder / "results", "--out", project.spec).status == 0
    assert 'path: "results/*/*.json"' in project.spec.read_text()
