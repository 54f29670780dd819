"""The functional chi-square test on discretised values."""
