"""Users' own data: describing, preprocessing and benchmarking on it."""
