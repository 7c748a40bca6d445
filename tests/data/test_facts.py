import pytest

from tests.data.reading import MEASURE, read, refusal

RESULTS = "instance,A\nX-n10-k2,1\nY-n200-k3,2\n"


def test_facts_from_a_file_and_from_names(project):
    project.write("best.csv", "Name;optimum\nY-n200-k3;1,5\nX-n10-k2;7\nother;9\n")
    facts = "instances: {path: best.csv, columns: {instance: Name}, name: '{class}-n{size}-k*'}"
    found = read(project, RESULTS, MEASURE + facts).data.facts
    assert found.optimum.tolist() == [7, 1.5]
    assert found.size.tolist() == [10, 200]
    assert found.classes.tolist() == ["X", "Y"]


def test_a_hyphen_is_not_the_sign_of_a_size(project):
    reading = read(project, "instance,A\np-10,1\n", MEASURE + "instances: {name: '*{size}'}")
    assert reading.data.facts.size.tolist() == [10]


def test_facts_belong_to_their_data_set(project):
    reading = read(project, "dataset,instance,size,A\nx,1,10,1\ny,1,20,2\n")
    assert reading.data.facts.size.tolist() == [10, 20]


def test_sizes_in_words_are_classes(project):
    reading = read(project, "instance,size,A\np,small,1\nq,large,2\n")
    assert reading.data.facts.classes.tolist() == ["small", "large"]


def test_a_file_of_facts_suggests_the_match(project):
    project.write("best.csv", "instance,size\nX-n10-k2.vrp,10\nY-n200-k3,200\n")
    warnings = read(project, RESULTS, MEASURE + "instances: best.csv").warnings
    assert "Is 'X-n10-k2' its 'X-n10-k2.vrp'?" in warnings


@pytest.mark.parametrize(
    ("content", "rest", "message"),
    [
        (RESULTS, "instances: {name: 'n{size}'}", "spec.yaml:3: no instance's name matches"),
        (RESULTS, "instances: results.csv", "results.csv:1: a file of facts needs"),
        ("instance,algorithm,size,cost\np,A,1,1\np,B,2,1\n", "", "results.csv:3: the size of"),
    ],
)
def test_faulty_facts(project, content, rest, message):
    assert refusal(read, project, content, MEASURE + rest).startswith(message)
