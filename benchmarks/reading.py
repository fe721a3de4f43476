"""read_table against pandas.read_csv with the right options, on files of a million rows.

Run it as: python benchmarks/reading.py [WORD ...], where the words choose among the files.
Time is the processor's, so other work on the machine hardly counts. Memory is how far a fresh
process grows while it reads, which only Linux tells us.
"""

import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import lecturekit as lk

ROWS = 1_000_000
ROUNDS = 3
TIME_TARGET = 4
MEMORY_TARGET = 3
Reader = Callable[[], pd.DataFrame]


class Case(NamedTuple):
    name: str
    text: str
    theirs: dict[str, Any] = {}  # the options for pandas
    ours: dict[str, Any] = {}


def saved(table: pd.DataFrame, **options: Any) -> str:
    return table.to_csv(index=False, lineterminator="\n", **options)


def lined_up(text: str) -> str:
    rows = (line.split(",") for line in text.splitlines())
    return "".join("".join((cell or "NA").rjust(9) for cell in row) + "\n" for row in rows)


def bare(cell: str) -> float:
    return float(cell.strip("$b"))


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 10, (ROWS, 8)).round(4)).add_prefix("x")
    mixed = numbers.assign(
        x0=rng.choice(["north", "south", "east"], ROWS),
        x1=rng.integers(0, 100, ROWS),
        x2=rng.random(ROWS) < 0.5,
        x7=numbers["x7"].mask(rng.random(ROWS) < 0.05),
    )
    plain = saved(mixed)
    yield Case("decimals", saved(numbers))
    yield Case("two columns", saved(numbers[["x0", "x1"]]))
    yield Case("labels, truth values and empty cells", plain)
    european = {"sep": ";", "decimal": ","}
    yield Case("semicolons and decimal commas", saved(mixed, **european), european)
    thousands = (numbers * 100).map("{:,.2f}".format)
    yield Case("thousands", saved(thousands, sep="\t"), {"sep": "\t", "thousands": ","})
    yield Case("thousands in quotes", saved(thousands), {"thousands": ","})
    codes = ["?", "-99"]
    yield Case("missing=", saved(mixed, na_rep="?"), {"na_values": codes}, {"missing": codes})
    yield Case("aligned", lined_up(plain), {"sep": r"\s+"})
    quoted = mixed.assign(x0=mixed["x0"] + ', "far"')
    yield Case("quoted text", saved(quoted))
    yield Case("line breaks in cells", saved(mixed.assign(x0=mixed["x0"] + "\nside")))
    dates = pd.date_range("2020-01-01", periods=ROWS, freq="min")
    yield Case("dates", saved(mixed.assign(x0=dates)))
    titled = f"Readings\n\n{plain}\nSource: the yearbook\n"
    yield Case("title and note", titled, {"skiprows": 2, "nrows": ROWS})
    last = ROWS + 1
    yield Case("skip=", plain, {"skiprows": [last - 1]}, {"skip": [last]})
    yield Case("Windows line ends", plain.replace("\n", "\r\n"))
    utf16 = {"encoding": "utf-16"}
    yield Case("UTF-16", saved(mixed.iloc[:, :6], sep="\t"), utf16 | {"sep": "\t"}, utf16)
    # pandas has no option for the next two but a function of our own.
    prices = mixed.assign(x3=mixed["x3"].map("${}".format))
    yield Case("currency", saved(prices), {"converters": {"x3": bare}})
    flagged = mixed.assign(x3=mixed["x3"].astype(str) + rng.choice(["", "", " b"], ROWS))
    unflagged = {"converters": {"x3": bare}}
    yield Case("flags=", saved(flagged), unflagged, {"flags": "b"})


def seconds(reader: Reader) -> float:
    start = process_time()
    reader()
    return process_time() - start


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text("utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def growth(reader: Reader) -> float:
    before = peak_megabytes()
    reader()
    return peak_megabytes() - before


def megabytes(reader: Reader) -> float:
    """tracemalloc would miss what pandas' parser holds."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(growth, reader).result()


def compared(ours: float, theirs: float, unit: str, target: float) -> str:
    verdict = "" if ours <= target * theirs else " missed"
    return f"{ours:7.2f} {unit} /{theirs:7.2f} = {ours / theirs:4.1f}x{verdict:7}"


def measure(case: Case, path: Path) -> None:
    path.write_bytes(case.text.encode(case.ours.get("encoding", "utf-8")))
    ours = partial(lk.read_table, path, **case.ours)
    theirs = partial(pd.read_csv, path, **case.theirs)
    assert ours().equals(theirs()), case.name
    # In turns, so that both meet the same load.
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    report = compared(*np.median(rounds, axis=0), "s", TIME_TARGET)
    if sys.platform == "linux":
        report += compared(megabytes(ours), megabytes(theirs), "MB", MEMORY_TARGET)
    print(f"{case.name:38}{report}", flush=True)


def main(words: list[str]) -> None:
    print(f"Targets: {TIME_TARGET} times pandas' time, and {MEMORY_TARGET} times its memory.")
    with TemporaryDirectory() as folder:
        for case in cases():
            if not words or any(word in case.name for word in words):
                measure(case, Path(folder) / "table.csv")


if __name__ == "__main__":
    main(sys.argv[1:])
