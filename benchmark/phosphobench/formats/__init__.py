"""Readers and writers. Every error names the file, the place and the cause."""
