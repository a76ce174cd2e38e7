"""Benchmarks, scores with intervals, comparisons, leakage audits and tuning."""
