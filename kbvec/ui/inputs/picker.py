"""Choose input files: by upload, by path, or among those that `kbvec fetch` gets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.files import downloads
from kbvec.files.input.reading import Format
from kbvec.files.output.atomic import exists
from kbvec.jobs.inputs import as_uploaded, keep
from kbvec.jobs.job import Job, State
from kbvec.shell import Command
from kbvec.ui.common import registry
from kbvec.ui.common.jobs import on_request, warn
from kbvec.ui.common.text import markdown, tag
from kbvec.ui.inputs.read_as import draw_settings, forget


def chosen(key: str) -> list[str]:
    """The sources under `key`, as a command names them. They outlive the widgets that took them."""
    return [] if registry.is_shared() else st.session_state.setdefault(f"{key}-chosen", [])


def is_ready(source: str) -> bool:
    """False for a download that is not here yet."""
    return source not in downloads.catalogue() or downloads.fetched(source) is not None


def _typed(text: str) -> str:
    """A path in full, so that no command takes it for an option; any other name as it is."""
    text = text.strip().strip("\"'")
    try:
        path = Path(text).expanduser()
        return str(path.absolute()) if exists(path) or text.startswith("-") else text
    except (OSError, RuntimeError, ValueError) as error:
        raise KbvecError(f"That is not a path on this computer: {error}") from error


def _terms(entry: downloads.Download) -> str:
    size = f"{entry.size / 1e6:,.0f} MB" if entry.size else "size unknown"
    return f"{size} · licence: {entry.licence}"


def offer_fetch(name: str) -> bool:
    """What a download is, and a button that gets it. True once it is here."""
    entry, job = downloads.catalogue()[name], Job.named("fetch", name)
    st.html(tag("p.kb-note", f"{entry.description} · {_terms(entry)}"))
    if is_ready(name):
        return True
    if job.state == State.DONE:  # The file has been deleted since.
        job.forget()
    return on_request(job, f"Fetch {name}", Command("fetch", [name]))


def pick(
    key: str,
    label: str,
    *,
    formats: Sequence[Format[Any]] = (),
    settings: Sequence[str] = (),
    several: bool = True,
    kind: str | None = None,
    names: Sequence[str] = (),
    path_hint: str = "/path/to/file",
    on_add: Callable[[], None] = lambda: None,
) -> list[str]:
    """Draw the ways to add a source, and those chosen. `kind` and `names` fill the list.

    A file may be stated to have one of `formats`, and the `settings` that only its kind takes.
    """
    state, sources = st.session_state, chosen(key)
    upload = f"{key}-upload-{state.get(f'{key}-uploads', 0)}"
    listed = {name: each for name, each in downloads.catalogue().items() if each.kind == kind}

    def add(find: Callable[[], list[str]]) -> None:
        try:
            sources[:] = dict.fromkeys([*(sources if several else []), *find()])
            on_add()
        except KbvecError as error:
            state[f"{key}-fault"] = str(error)

    def remove(gone: str) -> None:
        sources[:] = [source for source in sources if source != gone]
        forget(gone)

    def take_upload() -> None:
        files = state[upload] if several else [state[upload]]
        add(lambda: [str(keep(file.name, file.getvalue())) for file in files if file])
        state[f"{key}-uploads"] = state.get(f"{key}-uploads", 0) + 1  # A new widget frees them.

    def take(widget: str, read: Callable[[str], str]) -> None:
        if (text := state[widget]) and text.strip():
            add(lambda: [read(text)])
        state[widget] = None

    with st.container(key=key):
        st.file_uploader(label, accept_multiple_files=several, key=upload, on_change=take_upload)
        with st.container(horizontal=True):
            st.text_input(
                "Or a path on this computer",
                None,
                placeholder=path_hint,
                key=f"{key}-path",
                on_change=take,
                args=(f"{key}-path", _typed),
            )
            if listed or names:
                st.selectbox(
                    "Or pick one",
                    [*names, *listed],
                    None,
                    placeholder="A model or a download" if names else "A download",
                    format_func=lambda n: f"{n} · {_terms(listed[n])}" if n in listed else n,
                    key=f"{key}-listed",
                    on_change=take,
                    args=(f"{key}-listed", str),
                )
        if fault := state.pop(f"{key}-fault", None):
            warn(fault)
        for source in sources:
            st.button(
                markdown(as_uploaded(source)),
                icon=":material/close:",
                icon_position="right",
                help="Remove",
                key=f"{key}-remove-{source}",
                on_click=remove,
                args=(source,),
            )
            if source in listed:
                offer_fetch(source)
            elif formats and source not in names:
                draw_settings(key, source, [each.name for each in formats], settings)
    return list(sources)
