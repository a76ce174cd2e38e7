"""Download the chosen model's vectors, or its query expansions."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from kbvec.explore.figures.palette import stage_name
from kbvec.jobs.inputs import stamp
from kbvec.jobs.job import Job
from kbvec.shell import options
from kbvec.ui.common import address, registry
from kbvec.ui.common.jobs import list_notices, on_request
from kbvec.ui.common.reproduce import command, load_lines, reproduce
from kbvec.ui.common.text import tag
from kbvec.ui.common.view import View
from kbvec.ui.common.widgets import heading

# A download passes through the server's memory and the browser's.
LARGEST_DOWNLOAD = 1_000_000_000
_FORMATS = {"bin": "word2vec binary", "txt": "word2vec text"}
_BYTES_A_NUMBER = {"bin": 4, "txt": 12}
_SYNONYMS = "synonyms.txt"


def exported(
    view: View, stage: str, ending: str, same_rows: bool, with_forms: bool = False
) -> bytes:
    """The file that `kbvec export` writes."""
    vectors = view.stages()[stage]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"vectors.{ending}")
        (vectors.select(view.model.base.words) if same_rows else vectors).save(
            path, with_forms=with_forms
        )
        return path.read_bytes()


def vectors(view: View) -> None:
    model = view.model
    note = "At the sidebar's weights, for gensim, spaCy or your own code."
    st.html(heading(f"Vectors of {view.name}", note))
    with st.container(horizontal=True, gap="medium"):
        stage = st.segmented_control(
            "Stage",
            format_func=stage_name,
            required=True,
            **address.one_of("stage", model.stages, model.stages[-1]),
        )
        ending = st.segmented_control(
            "Format",
            format_func=_FORMATS.__getitem__,
            required=True,
            **address.one_of("as", [*_FORMATS]),
        )
    assert stage and ending
    staged = view.stages()[stage]
    added = len(staged.lemma_rows()) - len(model.base)
    forms = len(staged) - len(model.base) - added
    same_rows = added > 0 and st.checkbox(
        f"Only the input's rows, in their order: without the {added:,} words that layer III adds",
        **address.switch("same-rows"),
    )
    with_forms = (forms > 0 and not same_rows) and st.checkbox(
        f"Also {forms:,} inflections and spellings, each a copy of its lemma's row",
        **address.switch("with-forms"),
    )
    rows = len(model.base) if same_rows else len(staged.exported_rows(with_forms))
    size, name = rows * model.base.dim * _BYTES_A_NUMBER[ending], f"{view.name}-{stage}.{ending}"
    note = f"{rows:,} words × {model.base.dim}, about {max(size / 1e6, 0.1):,.1f} MB."
    if size > LARGEST_DOWNLOAD:
        note += " That is too large for a browser: use the command below."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download vectors",
            lambda: exported(view, stage, ending, same_rows, with_forms),
            name,
            "application/octet-stream",
            icon=":material/download:",
            type="primary",
            on_click="ignore",
            disabled=size > LARGEST_DOWNLOAD,
        )
        st.html(tag("p.kb-note", note))
    selected = ".select(model.base.words)" if same_rows else ""
    chosen = options(stage=stage, out=name, same_rows=same_rows, with_forms=with_forms)
    arguments = f"{name!r}, with_forms=True" if with_forms else repr(name)
    reproduce(
        shell=command(view, "export", options=chosen),
        python=[
            *load_lines(view),
            f"model.vectors({stage!r}, **settings){selected}.save({arguments})",
        ],
    )


def expansions(view: View) -> None:
    note = (
        "One-way rules for Solr or Elasticsearch: each term's synonyms from the thesaurus, and its "
        "closest other words. Antonyms, broader terms and siblings are left out."
    )
    st.html(heading("Query expansions", note))
    folder = registry.folders()[view.name]
    automatic = not (view.settings() or registry.is_starter(folder))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        threshold = st.number_input(
            "Least cosine of an added word",
            -1.0,
            1.0,
            step=0.05,
            width=220,
            placeholder="Set by a test",
            help="Left empty, it is set by building the model again with some synonyms withheld. "
            "That needs a model that you built, at its own weights.",
            value=None if automatic else 0.8,
            key=f"threshold-{automatic}",
        )
    chosen = options(synonyms=True, threshold=None if threshold is None else f"{threshold:g}")
    export = command(view, "export", options=chosen)
    if export:
        job = Job.named(export, stamp(str(folder)))
        if on_request(job, "Make the expansions", export.writing(job.folder / _SYNONYMS)):
            _show_rules(job)
    else:
        st.info("A source is switched off on Tune. Reset it, or use the Python lines below.")
    call = f"kbvec.expansions(model, threshold={threshold}, **settings).save({_SYNONYMS!r})"
    reproduce(
        shell=export.writing(_SYNONYMS) if export else None,
        python=[*load_lines(view), call],
        key="reproduce-expansions",
    )


def _show_rules(job: Job) -> None:
    path = job.folder / _SYNONYMS
    lines = path.read_text(encoding="utf-8").splitlines()
    list_notices(job.notices)
    st.code("\n".join(lines[:: max(1, len(lines) // 6)][:6]), language=None)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download expansions",
            path.read_bytes,
            _SYNONYMS,
            "text/plain",
            icon=":material/download:",
            on_click="ignore",
        )
        st.html(tag("p.kb-note", f"{len(lines):,} rules, of which these are a sample."))
