"""Two ways of doing one job, timed in turns so that both meet the same load."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

Job = Callable[[], object]


def race(name: str, ours: Job, theirs: Job, rounds: int, target: float) -> None:
    """Print the median time of each, and their ratio."""
    times: dict[Job, list[float]] = {ours: [], theirs: []}
    for _ in range(rounds + 1):
        for job, taken in times.items():
            start = perf_counter()
            job()
            taken.append(perf_counter() - start)
    a, b = (1000 * median(taken[1:]) for taken in times.values())  # the first round warms up
    verdict = "" if b / a >= target else ", missed"
    print(f"{name:52}{a:9.2f} ms{b:10.1f} ms{b / a:8.1f}x  (target {target:g}x{verdict})")
