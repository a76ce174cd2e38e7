"""Layer II's formula, and how the scores answer to its weights."""

import streamlit as st

from kbvec.evaluation.benchmarks.items import Pairs
from kbvec.evaluation.benchmarks.standard import simlex
from kbvec.evaluation.outcome import judge
from kbvec.explore.figures.palette import stage_name
from kbvec.ui.common import address, registry
from kbvec.ui.common.plots import rating_plot
from kbvec.ui.common.reproduce import command, load_lines, reproduce
from kbvec.ui.common.shell import enter
from kbvec.ui.common.widgets import heading, open_tab
from kbvec.ui.tune import panels, scores

view = enter("Tune", "Move a slider, and every score is computed again from the formula.")
model, stages, benchmarks = view.model, view.stages(), registry.benchmarks()
live = model.stages[2:]

if live:
    scores.formula(view)
st.html(scores.score_cards(model, stages, list(benchmarks.values())))

with st.container(horizontal=True, vertical_alignment="bottom"):
    benchmark = benchmarks[
        st.selectbox("Benchmark", width=300, **address.one_of("benchmark", list(benchmarks)))
    ]
    stage = st.segmented_control(
        "Stage",
        format_func=stage_name,
        required=True,
        size="large",
        **address.one_of("stage", model.stages, model.stages[-1]),
    )

with st.container(key="pair"):
    left, right = st.columns(2, gap="medium")
if live:
    with left:
        scores.heat_map(stages[stage if stage in live else live[0]], benchmark)
else:
    left.info(
        "This model has only base vectors, so it has no weights. `kbvec enhance` adds the layers."
    )
rated = benchmark if isinstance(benchmark, Pairs) else simlex()
right.html(
    heading(
        "Human rating against cosine", f"{rated.name}, {stage_name(stage)}. Hover for the words."
    )
)
with right:
    rating_plot(judge(stages[stage], rated), stage)

if live:
    name, tab = open_tab(
        ["Helped and hurt", "Auto-tune", "Pinned settings", "Relations and sources"]
    )
    with tab:
        if name == "Helped and hurt":
            panels.helped_and_hurt(stages, stage, benchmark)
        elif name == "Auto-tune":
            panels.auto_tune(view, benchmarks)
        elif name == "Pinned settings":
            panels.pinned(view, list(benchmarks.values()))
        else:
            panels.switches(view)

reproduce(
    shell=command(view, "evaluate"),
    python=[*load_lines(view), "print(kbvec.evaluate(model, **settings))"],
)
