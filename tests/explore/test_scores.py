import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from kbvec.explore import score_plot, static_score_plot, to_svg

TABLE = pd.DataFrame(
    [
        ("base", "pairs", 0.4, 0.3, 0.5),
        ("<b>$x$</b>", "pairs", 0.6, 0.55, 0.7),
        ("base", "quiz", 0.8, 0.7, 0.9),
        ("<b>$x$</b>", "quiz", np.nan, np.nan, np.nan),
    ],
    columns=["row", "benchmark", "score", "low", "high"],
)


def test_each_known_score_is_drawn_with_its_interval_in_its_panel():
    figure = Figure(score_plot(TABLE, percent=["quiz"]).to_dict())  # This checks every property.
    drawn = [(trace.xaxis, *trace.x, trace.y[0]) for trace in figure.data]
    assert drawn[:4] == [("x", 0.3, 0.5, 0), ("x", 0.4, 0), ("x", 0.55, 0.7, 1), ("x", 0.6, 1)]
    assert drawn[4:] == [("x2", 0.7, 0.9, 0), ("x2", 0.8, 0)]
    assert figure.layout.yaxis.ticktext == ("Base", "&lt;b&gt;&#36;x&#36;&lt;/b&gt;")
    assert "%" in figure.layout.xaxis2.tickformat and "%" not in figure.layout.xaxis.tickformat


def test_panels_wrap_and_share_a_scale():
    wide, narrow = (score_plot(TABLE, width=width).layout for width in (900, 200))
    assert narrow.height == 2 * wide.height
    assert wide.xaxis.range == wide.xaxis2.range


def test_benchmarks_stay_apart_when_another_column_splits_the_panels():
    figure = static_score_plot(TABLE.assign(items="all"), "items")
    assert [axes.get_title("left") for axes in figure.axes] == ["pairs: all", "quiz: all"]


def test_the_static_figure_takes_evaluates_table_and_keeps_names_as_text():
    figure = static_score_plot(TABLE.rename(columns={"row": "stage"}))
    assert list(figure.axes[0].lines[0].get_xdata()) == [0.3, 0.5]
    assert "&lt;b&gt;$x$&lt;/b&gt;" in to_svg(figure)
