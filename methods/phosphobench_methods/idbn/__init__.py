"""Interventional dynamic Bayesian networks, learned jointly over contexts."""
