"""kbvec's app. Start it with `streamlit run app.py` or `kbvec app`."""

from kbvec.ui.common.shell import run

run()
