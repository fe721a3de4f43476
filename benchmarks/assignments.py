"""Every assignment, dealt to 200 students and answered with the instructor's solutions.

Run: python benchmarks/assignments.py [STUDENTS]
"""

import sys
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "grading"))
from classroom import NAMES, Class, plain_roster  # noqa: E402
from evidence import decisions  # noqa: E402

from lecturekit.grading.course import Course  # noqa: E402

if __name__ == "__main__":
    n = int(sys.argv[1]) if sys.argv[1:] else 200
    for name in NAMES:
        with TemporaryDirectory() as home:
            with redirect_stdout(StringIO()):
                group = Class(Path(home), name, plain_roster(n))
                for i in range(n):
                    group.hand_in(group.notebook(f"s{i}"), f"s{i}.ipynb")
                group.grade()
            computed = [row for row in group.table("questions") if row["pending"] == "0"]
            full = min(int(row["full marks"]) for row in computed)
            hands = [Course(group.course).load(f"{name}/students/s{i}") for i in range(n)]
            print(f"{name}: the fewest with full marks on a computed question, {full} of {n}")
            found = [decisions(name, hand["csv"]) for hand in hands]
            for question in found[0]:
                rights = [hand["keys"][question]["right"] for hand in hands]
                clear = sum(f[question] == right for f, right in zip(found, rights, strict=True))
                counts = Counter(right[0] for right in rights)
                spread = dict(sorted(counts.items())) if len(counts) < 6 else f"{len(counts)} rows"
                print(f"  {question}: the key alone is defensible for {clear}; answers {spread}")
