"""Make a model from your own vectors or text, and take the result away."""

import streamlit as st

from kbvec.jobs.job import Job, State
from kbvec.ui import build_form, build_outcome, build_takeaway, registry
from kbvec.ui.shell import enter
from kbvec.ui.widgets import open_tab

view = enter("Build", "Bring your own vectors or text and a thesaurus, and take better ones away.")
if registry.is_shared():
    st.stop()

job = Job.named("build")
name, tab = open_tab(["New model", build_outcome.TAKE_AWAY])
with tab:
    if name == build_outcome.TAKE_AWAY:
        build_takeaway.vectors(view)
        if view.model.graph is not None:
            build_takeaway.expansions(view)
    elif job.state == State.RUNNING:
        build_outcome.running(job)
    else:
        build_outcome.ended(job)
        build_form.form(job)
