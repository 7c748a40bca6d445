from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import reportgen
from reportgen.figures import relations
from reportgen.figures.render import draw, render, styled
from reportgen.figures.style import Series
from reportgen.stats import orders
from tests import studies
from tests.test_invariants import awkward_study


def drawn_texts(drawing, monkeypatch):
    """The figure's box, and the box of each piece of text that ends up on it."""
    boxes, original = {}, Text.draw

    def record(text, renderer):
        original(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[id(text)] = text.get_text(), Text.get_window_extent(text, renderer).padded(-0.7)

    with styled(), monkeypatch.context() as patch:
        figure = draw(drawing)
        figure.set_dpi(150)
        patch.setattr(Text, "draw", record)
        FigureCanvasAgg(figure).draw()
    return figure.bbox, list(boxes.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "names",
    [studies.short_names(2), studies.AWKWARD_NAMES, studies.long_names(7), studies.long_names(30)],
    ids=["2", "7 awkward", "7 long", "30 long"],
)
def test_no_text_is_clipped_or_overlaps(names, monkeypatch):
    overview = {
        "analyses": [{"kind": kind, "measures": "cost"} for kind in ("summary", "friedman")]
    }
    specs = studies.every_analysis(names), studies.every_analysis(names, **overview)
    for figure in (
        f for spec in specs for f in reportgen.build(spec, formats=[])._outputs.document.figures
    ):
        frame, texts = drawn_texts(figure.draw, monkeypatch)
        assert texts
        for text, box in texts:
            assert frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1), (
                figure.label,
                text,
            )
        for (one, a), (other, b) in combinations(texts, 2):
            assert not a.overlaps(b), (figure.label, one, other)


@pytest.mark.filterwarnings("error")
def test_degenerate_results_can_be_drawn():
    drawn = 0
    for seed in range(1000, 1028):
        try:
            figures = reportgen.build(awkward_study(seed), formats=[])._outputs.document.figures
        except reportgen.ReportgenError:
            continue
        drawn += sum(render(figure.draw, "svg").endswith(b"</svg>\n") for figure in figures[:3])
    assert drawn > 20


@pytest.mark.parametrize("seed", range(5))
def test_the_bars_join_exactly_the_pairs_that_do_not_differ(seed):
    places = np.round(np.random.default_rng(seed).uniform(1, 8, 8), 0 if seed else 2)
    beats = places[:, None] + 1.5 < places
    series = [Series(str(index), index) for index in range(8)]
    assert not orders.spanned(beats, places).any()
    with styled():
        figure = draw(lambda f: relations.critical_difference(f, series, places, beats, 1.5))
    bars = [line.get_xdata() for line in figure.axes[0].lines if line.get_gid() == "group"]
    for a, b in combinations(range(8), 2):
        joined = any(
            low <= min(places[[a, b]]) and max(places[[a, b]]) <= high for low, high in bars
        )
        assert joined != (beats[a, b] or beats[b, a])


def test_a_significant_pair_under_one_bar_is_known():
    only_the_first_pair = orders.relation(3, np.array([True, False, False]), np.zeros(3, bool))
    assert not orders.spanned(only_the_first_pair, np.array([1.5, 2.5, 2.0])).any()
    assert orders.spanned(only_the_first_pair, np.array([1.5, 1.5, 1.5])).sum() == 1


def test_algorithms_differ_in_look_and_a_users_settings_change_nothing():
    import matplotlib

    assert len({tuple(Series("", index).point.values()) for index in range(30)}) == 30
    drawing = lambda figure: figure.subplots().plot([1, 2])  # noqa: E731
    plain = render(drawing, "svg")
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert render(drawing, "svg") == plain
