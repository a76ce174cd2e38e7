"""Plotly figures for the screen, and Matplotlib figures for print."""
