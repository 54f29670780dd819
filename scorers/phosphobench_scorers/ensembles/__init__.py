"""Aggregates of methods, and what they show."""
