"""Machines, renames, factors and further facts: as read, and as a report carries them."""

import dataclasses

import numpy as np
import pytest

from reportgen.data.labels import Labels
from reportgen.ingest.load import load
from reportgen.readers.files import Folder, Memory
from reportgen.spec_file import open_spec, parse_spec
from reportgen.writers import embedding

COST = "measures: {cost: {direction: minimize}}\n"


def plain(value):
    if isinstance(value, Labels):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        return {name: plain(part) for name, part in vars(value).items()}
    if isinstance(value, dict):
        return [(name, plain(part)) for name, part in value.items()]
    return list(map(repr, value.tolist())) if isinstance(value, np.ndarray) else value


def read(project, spec, results=None):
    """The observations, after checking that a report's own data give the same."""
    if results:
        project.write("results.csv", results)
    spec = open_spec(project.write("spec.yaml", spec)).spec
    data = load(spec, Folder(project.folder)).data
    files = embedding.inputs(spec, data)
    again = load(parse_spec(files[embedding.SPEC], "spec.yaml")[0], Memory(files)).data
    assert plain(again.runs) == plain(data.runs)
    assert plain(again.facts) == plain(data.facts)
    assert (again.tuned and again.tuned.chosen) == (data.tuned and data.tuned.chosen)
    return data


HOSTS = "results: [{path: results.csv, columns: {machine: host}}]\n" + COST


def test_each_run_has_its_machine(project):
    data = read(project, HOSTS, "algorithm,host,instance,cost\n1.0,old,p,1\n1.1,new,p,2\n1.2,,p,3")
    assert data.runs.machine.tolist() == ["old", "new", ""]
    assert data.runs.run.names == [""]


def test_one_build_may_run_on_two_machines(project):
    data = read(project, HOSTS, "algorithm,host,instance,cost\n1.0,b,p,1\n1.0,a,p,2\n1.1,a,p,3")
    assert data.runs.machine.tolist() == data.runs.run.tolist() == ["a", "a", "b"]
    assert data.runs.recorded["cost"].tolist() == [2, 3, 1]
    assert data.instances.tolist() == ["p (a)", "p (b)"]


def test_instances_are_selected_by_their_names_without_the_machine(project):
    lines = [f"1.{build},{host},{name},k,1" for build in "01" for host in "ab" for name in "pq"]
    spec = HOSTS + "\nselect: {instances: [p], class: [k]}"
    data = read(project, spec, "\n".join(["algorithm,host,instance,class,cost", *lines]))
    assert data.instances.tolist() == ["p (a)", "p (b)"]
    assert data.facts.classes.tolist() == ["k (a)", "k (b)"]


def test_a_path_gives_the_machine_and_a_run_may_not_repeat_on_it(project):
    for machine in "ab":
        project.write(f"{machine}/1.0.csv", "instance,run,cost\np,1,5\np,2,6")
    spec = 'results: ["{machine}/{algorithm}.csv"]\n' + COST
    assert read(project, spec).runs.run.tolist() == ["1 a", "1 b", "2 a", "2 b"]
    project.write("b/1.0.csv", "instance,run,cost\np,1,5\np,1,6")
    assert "a second value" in project.error()


@pytest.mark.parametrize("name", ["machine", "cluster", "score_zero", "setting"])
def test_the_names_of_later_roles_stay_free_for_measures_and_algorithms(project, name):
    spec = f"results: [results.csv]\nmeasures: {{{name}: {{direction: minimize}}}}"
    data = read(project, spec, f"instance,algorithm,{name}\np,a,1\np,b,2")
    assert data.runs.recorded[name].tolist() == [1, 2]
    assert data.runs.machine is None
    assert not any(data.facts.cluster)
    data = read(project, "results: [results.csv]\n" + COST, f"instance,a,{name}\np,1,2")
    assert data.algorithms == ["a", name]


def test_clusters_and_reference_scores(project):
    project.write("games.csv", "game,random,human\nx_1,1,10\ny_1,-2,20")
    facts = "{instance: game, score_zero: random, score_one: human}"
    spec = f'instances: {{path: games.csv, name: "{{cluster}}_*", columns: {facts}}}\n'
    data = read(project, spec + "results: [results.csv]\n" + COST, "instance,a\nx_1,1\ny_1,2\nz,3")
    assert data.facts.cluster.tolist() == ["x", "y", ""]
    np.testing.assert_equal(data.facts.score_zero, [1, -2, np.nan])
    np.testing.assert_equal(data.facts.score_one, [10, 20, np.nan])


def test_a_column_of_clusters_that_is_not_used_draws_a_warning(project):
    rows = "instance,algorithm,cluster,cost\np,a,x,1\nq,a,y,2"
    spec = "results: [{path: results.csv}]\nanalyses: [summary]\n" + COST
    assert "columns: {cluster: cluster}" in " ".join(project.build(spec, rows).warnings)
    assert not project.build(spec.replace(".csv", ".csv, ignore: cluster")).warnings


def test_renames_are_followed_to_their_end(project):
    spec = "results: [results.csv]\nbuilds: {renamed: {a: b, b: c}, accepted: []}\n" + COST
    data = read(project, spec, "algorithm,instance,cost\n1.0,a,1\n1.1,b,2\n1.2,c,3")
    assert data.instances.tolist() == ["c"]
    assert "leads from 'a' back to it" in project.error(spec.replace("b: c", "b: a"))


def test_a_strip_is_applied_once_and_keeps_other_names(project):
    project.write("best.csv", "instance,optimum\np.vrp,1\nq,1")
    spec = 'results: [{path: results.csv, strip: "*/{instance}.vrp"}]\ninstances: best.csv\n'
    data = read(project, spec + COST, "instance,a\nx/y/p.vrp.vrp,1\nq,2")
    assert data.instances.tolist() == ["p.vrp", "q"]
    assert data.facts.optimum.tolist() == [1, 1]


def test_the_strip_of_the_instances_reaches_facts_and_results(project):
    project.write("best.csv", "instance,optimum\np.sol,7")
    spec = 'results: [results.csv]\ninstances: {path: best.csv, strip: "{instance}.*"}\n'
    assert read(project, spec + COST, "instance,a\np.vrp,1").facts.optimum.tolist() == [7]


def test_factors_name_the_algorithms_as_they_first_appear(project):
    spec = "results: [results.csv]\nfactors: [size, drop]\n" + COST
    data = read(project, spec, "instance,size,drop,cost\nq,9,on,1\np,1,on,2\np,9,off,3")
    assert data.algorithms == ["size=9, drop=on", "size=1, drop=on", "size=9, drop=off"]
    assert data.levels["size=1, drop=on"] == {"size": "1", "drop": "on"}
    assert np.isnan(data.facts.size).all()


def test_the_column_of_algorithms_names_configurations_or_is_a_factor(project):
    spec = "results: [results.csv]\nfactors: [rate]\n" + COST
    data = read(project, spec, "instance,algorithm,rate,cost\np,full,1,1\np,slow,2,2")
    assert data.levels == {"full": {"rate": "1"}, "slow": {"rate": "2"}}
    data = read(project, spec, "instance,algorithm,rate,cost\np,a,1,1\np,a,2,2\np,b,1,3")
    assert data.algorithms == ["a, rate=1", "a, rate=2", "b"]
    assert data.levels["b"] == {"algorithm": "b", "rate": "1"}
    assert read(project, spec + 'algorithms: [b, "a, rate=2"]').algorithms == ["b", "a, rate=2"]


def test_a_sweep_needs_no_instances_and_its_levels_may_come_from_paths(project):
    for rate in range(250):
        project.write(f"lr{rate}.csv", "run,cost\n1,5\n2,6")
    data = read(project, 'results: ["lr{rate}.csv"]\nfactors: [rate]\n' + COST)
    assert data.runs.shape == (1, 250)
    spec = project.spec.read_text()
    assert "250 configurations" in project.error(spec + "analyses: [summary]")
    assert project.build(spec + "analyses: [factors]").findings


def test_configurations_with_very_long_names_are_numbered(project):
    spec = "results: [results.csv]\nfactors: [rate]\n" + COST
    data = read(project, spec, f"rate,cost\n{'9' * 100},1\n1,2")
    assert data.levels["configuration 2"] == {"rate": "1"}


def test_a_misspelt_factor_is_named(project):
    spec = "results: [results.csv]\nfactors: [rat]\n" + COST
    assert "spec.yaml:2: no result file has the column 'rat'. Did you mean 'rate'" in project.error(
        spec, "instance,rate,cost\np,1,1"
    )


def test_a_report_carries_every_setting_and_cuts_once(project):
    spec = "results: [{path: results.csv, columns: {budget: t}}]\ntraces: {until: 2}\n"
    rows = "instance,algorithm,lr,t,cost\np,a,x,1,5\np,a,x,3,1\np,a,y,2,4\np,b,x,3,1"
    data = read(project, spec + "tuning: {over: lr, by: cost}\n" + COST, rows)
    assert [(one.setting, one.tried) for one in data.tuned.chosen] == [("y", 2), ("x", 1)]
    assert data.solved.tolist() == [True, False]
