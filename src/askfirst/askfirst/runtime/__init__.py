"""Builds and describes the private runtime. Runs on the user's Python with the standard library alone."""
