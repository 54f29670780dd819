"""The salient-change test of Hill, Nesser et al. 2017, and the gold standards made with it."""
