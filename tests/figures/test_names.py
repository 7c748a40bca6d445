"""Figures with names that are too long for their places."""

from functools import partial

import numpy as np
import pytest

from reportgen.figures import paired, relations, style
from reportgen.figures.legibility import flaws
from reportgen.figures.render import laid_out, styled


def series(names):
    return [style.Series(name, index) for index, name in enumerate(names)]


def diagram(names):
    places = np.linspace(1.5, len(names) - 0.5, len(names))
    beats = places[:, None] + 2 < places
    arguments = {"series": series(names), "mean_ranks": places, "beats": beats}
    return partial(relations.critical_difference, **arguments, difference=2)


def notes(figure):
    return "".join("".join(text.get_text().split()) for text in figure.texts)


@pytest.mark.parametrize("width", [style.COLUMN, style.WIDTH])
@pytest.mark.parametrize("pattern", ["deepseek-llm-{}7b-base", "x" * 40 + "{}" + "y" * 40])
def test_the_diagram_keeps_half_of_the_width_for_its_scale(width, pattern):
    names = list(map(pattern.format, range(10)))
    with styled():
        figure = laid_out(diagram(names), width)
        assert not list(flaws(figure))
    (axes,) = figure.axes
    assert np.ptp(axes.lines[0].get_xdata()) >= 0.5 * np.ptp(axes.get_xlim())
    labels = {text.get_text().rpartition(" (")[0] for text in axes.texts} - {""}
    assert len(labels) == 10
    assert labels == set(names) if len(names[0]) < 30 else all(n in notes(figure) for n in names)


@pytest.mark.parametrize("width", [style.COLUMN, style.WIDTH])
def test_panels_shorten_a_long_name_and_give_it_whole(width):
    names, values = ["ours", "a", "b", "c$_$d" * 30], np.random.default_rng(0).random((20, 2))
    first, *rivals = series(names)
    clouds = [paired.Cloud([first, one], values, values[:, 0] > 0.9, ["p"] * 20) for one in rivals]
    with styled():
        figure = laid_out(
            partial(paired.panels, clouds=clouds, label="cost", is_ratio=False), width
        )
        assert not list(flaws(figure))
    assert "…" in figure.axes[-1].get_title() and names[-1] in notes(figure).replace("\\", "")
