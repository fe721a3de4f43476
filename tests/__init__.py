"""The tests. This is a package so that they can import from `tests.support`."""
