"""The command line: thin layers over the Python functions, which are imported only when called."""
