"""Metrics, nulls, ranks, robustness, ensembles, and the published claims."""
