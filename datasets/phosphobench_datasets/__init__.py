"""Datasets: the public studies, the simulators, and users' own data."""
