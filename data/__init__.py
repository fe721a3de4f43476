"""The case-study tables. This file lets them ship inside the package, as lecturekit.data."""
