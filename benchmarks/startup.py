"""How long a new Python process takes to start work. Run: python benchmarks/startup.py"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from timing import race

ROOT = Path(__file__).resolve().parents[1]
OURS = "import lecturekit as lk"
THEIRS = "import pandas as pd, statsmodels.formula.api as smf"
JOBS = {
    "the import": (OURS, THEIRS),
    "the import and a first fit": (
        f"{OURS}; lk.ols('demand ~ usage', lk.load('electric'))",
        f"{THEIRS}; smf.ols('demand ~ usage', pd.read_csv('data/electric.csv')).fit()",
    ),
}


def run(code: str) -> None:
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


if __name__ == "__main__":
    print(f"{'':52}{'lecturekit':>12}{'statsmodels':>13}")
    for job, (ours, theirs) in JOBS.items():
        race(job, partial(run, ours), partial(run, theirs), 7, 1)
