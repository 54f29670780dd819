"""The built-in model of ERBB signalling, and its three datasets."""
