"""Normalisation and quality control of reverse-phase protein arrays (Hill, Nesser et al. 2017)."""
