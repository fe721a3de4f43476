"""Correct digits on NIST's certified linear regressions, beside statsmodels.

Run: python benchmarks/nist.py FOLDER, where FOLDER holds the .dat files of the linear least
squares section of NIST's Statistical Reference Datasets.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

import lecturekit as lk


def digits(estimate: np.ndarray, certified: np.ndarray) -> float:
    """The correct digits of the worst coefficient, of the 15 that NIST certifies."""
    return -np.log10(max(np.max(np.abs(estimate / certified - 1)), 1e-15))


if __name__ == "__main__":
    print(f"{'':10}{'lecturekit':>12}{'statsmodels':>13}")
    for path in sorted(Path(sys.argv[1]).glob("*.dat")):
        found = dict(re.findall(r"^\s+B(\d+)\s+(\S+)", path.read_text("ascii"), re.MULTILINE))
        data = pd.DataFrame(np.loadtxt(path, skiprows=60)).add_prefix("x")
        powers = [f"I(x1^{j})" for j in found if j != "0"]
        terms = list(data)[1:] if data.shape[1] > 2 else powers
        fit = lk.ols(f"x0 ~ {int('0' in found)} + {' + '.join(terms)}", data)
        certified = np.array(list(found.values()), dtype=float)
        theirs = sm.OLS(fit.y, fit.X).fit().params.to_numpy()
        print(f"{path.stem:10}{digits(fit.beta, certified):12.1f}{digits(theirs, certified):13.1f}")
