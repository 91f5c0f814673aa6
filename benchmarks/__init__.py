"""Timings of whole commands, beside the peers. Run with `./run python -m benchmarks --seed N`."""
