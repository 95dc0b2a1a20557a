"""Benchmarks, and the real projects that they run. Start with `python3 -m bench --help`."""
