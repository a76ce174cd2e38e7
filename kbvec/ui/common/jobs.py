"""Background jobs on a page: their progress, their end, and the button that starts one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.jobs.inputs import as_uploaded
from kbvec.jobs.job import Job, State
from kbvec.shell import Command
from kbvec.ui.common import registry
from kbvec.ui.common.text import markdown, tag

_STEPS_SHOWN = 8


def duration(seconds: float) -> str:
    """A time as one would say it."""
    if seconds < 100:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def warn(fault: object) -> None:
    """A mistake that leaves the rest of the page usable."""
    st.warning(markdown(as_uploaded(fault)), icon=":material/error:")


def list_notices(notices: Sequence[str]) -> None:
    if notices:
        st.html(tag("div", [tag("p.kb-note", as_uploaded(each)) for each in notices[:20]]))


def start_button(label: str, job: Job, **options: Any) -> bool:
    """A button whose press outlives a run that is cut short before it gets here."""
    key = f"start-{job.folder.name}"
    note = partial(st.session_state.update, pressed=key)
    st.button(label, icon=":material/play_arrow:", key=key, on_click=note, **options)
    return st.session_state.get("pressed") == key and bool(st.session_state.pop("pressed"))


def launch(job: Job, command: Command) -> None:
    """Start a job, and draw the page again."""
    if registry.is_shared():
        raise KbvecError("A shared server runs no background work.")
    job.start(command)
    st.rerun()


@st.fragment(run_every=1)
def follow(job: Job) -> None:
    """A running job's progress. The whole page is drawn again when it ends."""
    if job.state != State.RUNNING:
        st.rerun()
    steps = job.steps
    share, text = 0.0, "Starting…"
    if steps:
        step = steps[-1]
        share, text = (
            step.share,
            f"{step.name} · {step.share:.0%}" if step.done else f"{step.name}…",
        )
        if step.seconds_left is not None:
            text += f" · about {duration(step.seconds_left)} left in this step"
        elif step.share == 1:
            text = f"{step.name} is done. Preparing the next step…"
    st.progress(share, markdown(text))
    past = [tag("span", tag("span.good", "✓ "), each.name) for each in steps[:-1][-_STEPS_SHOWN:]]
    if past:
        st.html(tag("div.kb-row.kb-note", past))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Cancel", icon=":material/stop_circle:", key=f"cancel-{job.folder.name}"):
            job.cancel()
            st.rerun()
        st.caption(f"Running for {duration(job.seconds)}. You can reload or leave this page.")


def report_stop(job: Job) -> None:
    """Say why a job ended without a result, if it did."""
    if job.state == State.FAILED:
        warn(job.error)
    elif job.state == State.CANCELLED:
        st.info("Cancelled. Nothing was saved.", icon=":material/stop_circle:")


def on_request(job: Job, label: str, command: Command) -> bool:
    """A button that starts `job`, or its progress. True, with nothing drawn, once it is done."""
    state = job.state
    if state == State.RUNNING:
        follow(job)
    elif state != State.DONE:
        report_stop(job)
        if start_button(label, job):
            launch(job, command)
    return state == State.DONE
