"""The papers' figures, recomputed from the public files."""
