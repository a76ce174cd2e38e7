"""Make a model from your own vectors or text, and take the result away."""

import streamlit as st

from kbvec.jobs.job import Job, State
from kbvec.ui.build import form, outcome, takeaway
from kbvec.ui.common import registry
from kbvec.ui.common.shell import enter
from kbvec.ui.common.widgets import open_tab

view = enter("Build", "Bring your own vectors or text and a thesaurus, and take better ones away.")
if registry.is_shared():
    st.stop()

job = Job.named("build")
name, tab = open_tab(["New model", outcome.TAKE_AWAY])
with tab:
    if name == outcome.TAKE_AWAY:
        takeaway.vectors(view)
        if view.model.graph is not None:
            takeaway.expansions(view)
    elif job.state == State.RUNNING:
        outcome.running(job)
    else:
        outcome.ended(job)
        form.form(job)
