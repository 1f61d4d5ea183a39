"""The referee's speed and size, measured against its targets. Run `python -m benchmarks`."""
