"""The lessons. This file lets them ship inside the package, as lecturekit.notebooks."""
