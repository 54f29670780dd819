"""Prophetic Granger causality: as it won the challenge, and solved exactly."""
