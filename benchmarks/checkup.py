"""Where the check-up's advice ends, and its time. Run: python benchmarks/checkup.py [FOLDER]

With a folder, it scores the first finding on labelled tables. The folder holds NAME.csv files, and
an answers.json that lists each one's "name", its "formula", and as "first" the kinds that may
rightly be named first.
"""

import json
import os
import sys
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import pandas as pd

import lecturekit as lk

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support.made_up import FAULTS, made_up
from tests.support.two_faults import CASES, covered, study

SEED = 2030
TABLES = 400  # for each case


def first_kind(formula: str, data: pd.DataFrame) -> str:
    findings = lk.checkup(lk.ols(formula, data)).findings
    return findings[0].kind if findings else "none"


def labelled(folder: Path) -> None:
    answers, right = json.loads((folder / "answers.json").read_text("utf-8")), 0
    for answer in answers:
        kind = first_kind(answer["formula"], pd.read_csv(folder / f"{answer['name']}.csv"))
        if kind in (answer["first"] or ["none"]):
            right += 1
        else:
            print(f"{answer['name']}: {kind}, where the label is {answer['first']}")
    print(f"{right} of {len(answers)} right")


def ending(case: int, table: int) -> dict:
    found = study(np.random.default_rng([SEED, case, table]), CASES[case])
    fit = lk.ols(found.formula, found.data)
    report = lk.checkup(fit)
    knowing, least = covered(found.knowing, found)
    row = {
        "faults": " and ".join(CASES[case]) or "none",
        "truth is a candidate": found.is_candidate,
        "first": covered(fit, found)[0],
        "knowing": knowing,
    }
    for name, one in {"predict": report, "mended": report.mended}.items():
        row[name], widths = covered(one, found)
        row[f"{name} width"] = np.mean((widths / least).clip(max=10))  # after 1/y, one may be inf
    return row


def is_alarm(n: int, table: int) -> bool:
    return first_kind(*made_up(np.random.default_rng([SEED, n, table]), n)) != "none"


def seconds(n: int, fault: str) -> float:
    fit = lk.ols(*made_up(np.random.default_rng(n), n, fault))
    start = perf_counter()
    lk.checkup(fit)
    return perf_counter() - start


def simulated() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with get_context("spawn").Pool() as pool:
        jobs = [(case, table) for case in range(len(CASES)) for table in range(TABLES)]
        ends = pd.DataFrame(pool.starmap(ending, jobs))
        figures = ["first", "knowing", "predict", "predict width", "mended", "mended width"]
        for by in ["faults", "truth is a candidate"]:
            print(ends.groupby(by, sort=False)[figures].mean().round(3).to_string())
        print(ends[[*figures, "truth is a candidate"]].mean().round(4))
        for n, tables in [(15, 2000), (30, 2000), (100, 2000), (1000, 300)]:
            alarms = np.mean(pool.starmap(is_alarm, [(n, table) for table in range(tables)]))
            print(f"sound, n = {n:,}: reports something in {alarms:.1%}")
    for n in (1000, 1000, 100_000):  # the first is to warm up
        times = [seconds(n, fault) for fault in ["", *FAULTS]]
        print(f"n = {n:,}: median {median(times):.3f} s, longest {max(times):.3f} s")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        labelled(Path(sys.argv[1]))
    else:
        simulated()
