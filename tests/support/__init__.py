"""What the tests and benchmarks share. Import it as `from tests.support.NAME import ...`."""
