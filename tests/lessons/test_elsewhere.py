"""Each lesson ends with its analysis in R and statsmodels, which must print the lesson's numbers.

To try the R versions too, set LECTUREKIT_R=1. They need Rscript, with the packages boot, car,
emmeans, lmtest, MASS, nlme and sandwich.
"""

import os
import re
import subprocess
from decimal import Decimal

import matplotlib.pyplot as plt
import pytest

pytestmark = pytest.mark.slow

LANGUAGES = ["python", "r"] if os.environ.get("LECTUREKIT_R") else ["python"]
NUMBER = re.compile(r"-?\d+\.\d+")


def printed_by(cells):
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    text = " ".join(output.get("text") or output.data["text/plain"] for output in outputs)
    return [Decimal(number) for number in NUMBER.findall(text)]


def is_among(number, shown):
    """Equal but for rounding, to one that has at least as many decimals."""
    exponent = number.as_tuple().exponent
    finer = (other for other in shown if other.as_tuple().exponent <= exponent)
    return any(abs(other - number) <= Decimal(5).scaleb(exponent - 1) for other in finer)


@pytest.mark.filterwarnings("ignore:The MLE may be on the boundary")  # which lesson 15 explains
@pytest.mark.parametrize("language", LANGUAGES)
def test_another_tool_prints_the_lessons_numbers(cells, folder, capsys, language):
    assert "elsewhere" in cells[-1].metadata.tags
    (code,) = re.findall(rf"(?s)```{language}\n(.*?)```", cells[-1].source)
    if language == "python":
        with plt.style.context("default"):  # whatever style an earlier test chose
            exec(code, {})
        text = capsys.readouterr().out
    else:
        text = subprocess.check_output(["Rscript", "-"], input=code, encoding="utf-8")
    numbers = [Decimal(number) for number in NUMBER.findall(re.sub(r"[\d.]+ %", "", text))]
    shown = printed_by(cells)
    assert len(numbers) >= 2 and not [number for number in numbers if not is_among(number, shown)]
