"""The parts of the Streamlit app. Only this package and `pages/` import Streamlit."""
