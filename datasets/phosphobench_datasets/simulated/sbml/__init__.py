"""Datasets from SBML models."""
