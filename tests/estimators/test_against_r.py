"""Agreement with R to 8 significant digits. tests/r/answers.R writes the answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk

FOLDER = Path(__file__).parents[1] / "r"
CASES = json.loads((FOLDER / "answers.json").read_bytes())


def fit_as_in(case, formula):
    made = case["table"] == "made"
    data = pd.read_csv(FOLDER / "made.csv") if made else lk.load(case["table"])
    if "rho" in case:
        return lk.gls(formula, data, lk.ar1(len(data), case["rho"]))
    return lk.wls(formula, data, case["weights"]) if "weights" in case else lk.ols(formula, data)


def ours(case, fit, name):
    new = fit.design.data.loc[case.get("rows", [])]
    match name:
        case "p_value" | "upper":
            return fit.tidy(level=0.9)[name]
        case "leverage" | "standardized_residuals" | "cooks_distance" | "residuals":
            return getattr(fit, name)[new.index]
        case "confidence" | "prediction":
            return fit.predict(new, name)["lower" if name == "confidence" else "upper"]
        case "HC0" | "HC1" | "HC2" | "HC3":
            return fit.robust(name).se
        case "breusch_pagan" | "lack_of_fit":
            return getattr(lk, name)(fit).p_value
        case "anova" | "anova_HC3":
            large = fit if name == "anova" else fit.robust("HC3")
            return lk.anova(fit_as_in(case, case["smaller"]), large).statistic
        case "lambda_hat":
            return lk.boxcox(fit).lambda_hat
    return getattr(fit, name)


@pytest.mark.parametrize("case", CASES, ids=[case["formula"] for case in CASES])
def test_agrees_with_r(case):
    fit = fit_as_in(case, case["formula"])
    for name in case.keys() - {"table", "formula", "weights", "rho", "smaller", "free", "rows"}:
        tolerance = {"abs": 2e-5} if name == "lambda_hat" else {"rel": 1e-9, "abs": 0}
        assert np.ravel(ours(case, fit, name)) == approx(np.ravel(case[name]), **tolerance), name
