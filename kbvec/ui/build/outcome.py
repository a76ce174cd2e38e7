"""The latest build: its progress, or the way to the model that it made."""

from pathlib import Path

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.jobs.job import Job, State
from kbvec.ui.common import address, registry
from kbvec.ui.common.jobs import duration, follow, list_notices, report_stop
from kbvec.ui.common.shell import ICONS, page_file
from kbvec.ui.common.text import stage_chip, tag
from kbvec.ui.common.widgets import heading

TAKE_AWAY = "Take away"


def _folder(job: Job) -> Path:
    return Path(job.command.out or "")


def running(job: Job) -> None:
    with st.container(border=True):
        st.html(heading(f"Building {_folder(job).name}"))
        follow(job)
    st.code(str(job.command), language="bash", wrap_lines=True)


def ended(job: Job) -> None:
    """How the latest build ended, until it is dismissed."""
    if job.state in (State.FAILED, State.CANCELLED):
        report_stop(job)
        st.button("Dismiss", type="tertiary", on_click=job.forget)
    if job.state != State.DONE:
        return
    names = {folder: name for name, folder in registry.folders().items()}
    try:
        name = names[_folder(job).resolve()]
        model = registry.model(name)
    except (KeyError, KbvecError):  # It has been removed or damaged since.
        return
    size = f"{len(model.base):,} words × {model.base.dim} dimensions"
    with st.container(border=True):
        note = f"{size}, built in {duration(job.seconds)} and saved in {_folder(job)}."
        chips = tag("div.kb-row.kb-note", [stage_chip(stage) for stage in model.stages])
        st.html(tag("div", heading(f"{name} is ready", note), chips))
        list_notices(job.notices)
        with st.container(horizontal=True, vertical_alignment="center"):
            for page in ("results", "tune", "map", "word", "quiz"):
                icon = f":material/{ICONS[page]}:"
                st.page_link(
                    page_file(page), label=page.title(), icon=icon, query_params={"model": name}
                )
            st.button(
                "Take it away",
                icon=":material/download:",
                on_click=address.put,
                kwargs={"model": name, "tab": TAKE_AWAY},
            )
            st.button("Dismiss", type="tertiary", on_click=job.forget)
