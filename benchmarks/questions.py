"""Each question of the bank, in 200 versions. Run: python benchmarks/questions.py [NAME_START …]

It gives how many the separate solution gets right and, for a choice, how well guessing does.
"""

import sys
from collections import Counter
from pathlib import Path
from time import perf_counter

import matplotlib

sys.path.insert(0, str(Path(__file__).parents[1]))
matplotlib.use("agg")

from tests.support.sitting import BANK, is_solved, versions  # noqa: E402

SEEDS = range(1000, 1200)


def guessing(drawn: list) -> str:
    """The share that each way of answering without the question gets right."""
    best = {
        "the same words": max(Counter(v.right for v in drawn).values()),
        "the same place": max(Counter(v.options.index(v.right) for v in drawn).values()),
        "the longest": sum(v.right == max(v.options, key=len) for v in drawn),
        "the shortest": sum(v.right == min(v.options, key=len) for v in drawn),
    }
    said = ", ".join(f"{way} {count / len(drawn):.0%}" for way, count in best.items())
    return f"{len(drawn[0].options)} options; {said}"


if __name__ == "__main__":
    for name in (name for name in BANK if name.startswith(tuple(sys.argv[1:]) or "")):
        start = perf_counter()
        drawn = versions(name, SEEDS)
        pace = 1000 * (perf_counter() - start) / len(drawn)
        try:
            solved = f"{sum(map(is_solved, drawn))} solved"
        except (ImportError, AttributeError) as error:
            solved = str(error)[:40]
        different = f"{len({f'{v.right}'[:6] for v in drawn})} different answers"
        spread = guessing(drawn) if drawn[0].options else different
        print(f"{name:30}{pace:5.0f} ms  {solved}; {spread}")
