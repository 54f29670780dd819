"""Tools for the authors of methods: the checker and the starter package."""
