"""Inference methods, predictors and controls."""
