"""Benchmarks beside the peers. Each module here is a part, with a function `run(bench)`."""
