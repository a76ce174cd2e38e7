"""kbvec's app. Start it with `streamlit run app.py` or `kbvec app`."""

from kbvec.ui.shell import run

run()
