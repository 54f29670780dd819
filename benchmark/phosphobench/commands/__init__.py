"""The Python function behind each of the core's commands."""
