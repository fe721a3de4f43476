"""Every assignment, dealt to 200 students who answer it rightly, wrongly, and by pasting.

Run: python benchmarks/assignments.py [STUDENTS [NAME ...]]
"""

import sys
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support import fairness, slips
from tests.support.classroom import NAMES, Class, plain_roster

SLIPS_EACH = 3  # for each student and route


def report_slips(outcomes: Counter) -> None:
    right = Counter({outcome: n for (slip, outcome), n in outcomes.items() if not slip})
    wrong, faults = Counter(), []
    for (slip, outcome), n in outcomes.items():
        if slip:
            wrong[outcome] += n
        if outcome not in ("named", "free"):
            faults.append(f"    {slip or 'right work'}: {outcome}, {n} times")
    kinds, charged = {slip for slip, _ in outcomes if slip}, wrong.total() - wrong["free"]
    print(f"  with no slip, {right['free']} of {right.total()} earn full marks")
    print(f"  {wrong.total()} slips of {len(kinds)} kinds, of which {wrong['free']} cost nothing")
    print(
        f"  of the other {charged}, {wrong['named'] + wrong['not named']} cost only their question"
    )
    print(
        f"  and {wrong['named']} are also named: {wrong['named'] / charged:.1%}", *faults, sep="\n"
    )


if __name__ == "__main__":
    n = int(sys.argv[1]) if sys.argv[1:] else 200
    for name in sys.argv[2:] or NAMES:
        with TemporaryDirectory() as home, redirect_stdout(StringIO()), threadpool_limits(1):
            group = Class(Path(home), name, plain_roster(n), seed="the benchmark's seed")
            undecided, mistakes = fairness.undecided(group), fairness.mistakes(group)
            short, pasted = fairness.right_work(group), fairness.pasted(group, group.source)
            misled = fairness.misled(group) if name in fairness.WITH_A_VERDICT else None
            outcomes = slips.by_rotation(group, SLIPS_EACH)
        print(f"{name}, {n} students")
        if misled is not None:
            print(f"  the first fit gives another verdict for {misled:.0%}")
        print(f"  decisions with another defensible answer: {undecided}")
        for (route, style), students in short.items():
            print(f"  short of full marks, by route {route} rounded as {style}: {students}")
        for (style, outcome), count in sorted(mistakes.items()):
            print(f"  known mistakes rounded as {style}, {outcome}: {count}")
        print(f"  pasted solutions earn at most {pasted:g} of {fairness.computed_points(group):g}")
        report_slips(outcomes)
