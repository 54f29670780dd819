"""Plugins: hooks, decorators, and the registry that finds them."""
