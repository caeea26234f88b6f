"""Benchmarks of the whole product, over HTTP, each beside a baseline from the same run."""
