"""One module a benchmark. Each has run(arguments, out), which returns a flat dict of figures."""
