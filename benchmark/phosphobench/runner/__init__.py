"""Running methods: jobs, killable worker processes, and their scheduling."""
