"""Numerics that more than one package needs."""
