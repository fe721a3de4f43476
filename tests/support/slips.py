"""Students who make one wrong choice, and work on from it. A test and a benchmark use this.

They share no code with the solutions, though their letters are the source's. They leave out the
questions that ask for a function, since nothing follows from those. A slip's name is a pattern
that its feedback must match.
"""

import re
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy import log, log10, sqrt  # noqa: F401 (statsmodels looks here for a formula's functions)
from scipy import linalg, optimize, stats

import lecturekit as lk
from lecturekit.assignment.data_file import from_csv
from lecturekit.assignment.receipt import Receipt, plain
from lecturekit.grading.analyses import Analysis
from lecturekit.grading.following import UNKNOWN
from lecturekit.grading.marking import verdict_on

SANDWICHES = ["HC0", "HC1", "HC2", "HC3"]


class Package:
    """A fit, by lecturekit."""

    def __init__(self, formula, data, weights=None, V=None, kind=None, cluster=None):
        if V is not None:
            fit = lk.gls(formula, data, V)
        elif weights is not None:
            fit = lk.wls(formula, data, weights)
        else:
            fit = lk.ols(formula, data)
        self.fit = fit.robust(kind, cluster) if kind else fit
        self.coef, self.se = self.fit.coef, self.fit.se
        self.fitted, self.residuals = np.asarray(fit.fitted), np.asarray(fit.residuals)
        self.r_squared, self.adjusted = fit.r_squared, fit.r_squared_adjusted

    def total(self, terms, level=0.95):
        """The sum of those coefficients, its standard error, and the ends of its interval."""
        test = lk.wald(self.fit, " + ".join(terms) + " = 0", level)
        return np.array([test.estimate, test.se, *test.interval])

    def predict(self, new, level=0.95, interval="prediction", weight=1):
        weight = None if self.fit.method == "OLS" else weight
        table = self.fit.predict(pd.DataFrame([new]), interval, level, weights=weight)
        return table[["mean", "lower", "upper"]].to_numpy()[0]

    def influence(self):
        return self.fit.leverage, self.fit.studentized_residuals, self.fit.cooks_distance

    @staticmethod
    def boxcox(formula, data, level):
        profile = lk.boxcox(lk.ols(formula, data), level=level)
        return [profile.lambda_hat, *profile.interval]


class Statsmodels:
    """The same, by statsmodels and NumPy."""

    def __init__(self, formula, data, weights=None, V=None, kind=None, cluster=None):
        if V is not None:
            model = smf.gls(formula, data, sigma=V)
        elif weights is not None:
            model = smf.wls(formula, data, weights=weights)
        else:
            model = smf.ols(formula, data)
        self.fit = fit = model.fit()
        self.cov, self.df = fit.cov_params(), fit.df_resid
        if cluster:
            groups = pd.factorize(data[cluster])[0]
            self.cov[:], self.df = self.clustered(kind, groups), groups.max()
        elif kind:
            lags = {"maxlags": 4} if kind == "HAC" else None
            self.cov = model.fit(cov_type=kind, cov_kwds=lags).cov_params()
        self.coef, self.se = fit.params, pd.Series(sqrt(np.diag(self.cov)), fit.params.index)
        self.fitted, self.residuals = fit.fittedvalues.to_numpy(), fit.resid.to_numpy()
        self.r_squared, self.adjusted = fit.rsquared, fit.rsquared_adj

    def clustered(self, kind, groups):
        model = self.fit.model
        if kind != "HC3":
            cov = model.fit(cov_type="cluster", cov_kwds={"groups": groups}).cov_params()
            return cov if kind == "HC1" else cov * self.fit.df_resid / (len(groups) - 1)
        kept = [groups != group for group in np.unique(groups)]
        moves = np.array([np.linalg.lstsq(model.exog[k], model.endog[k])[0] for k in kept])
        moves -= self.fit.params.to_numpy()
        return moves.T @ moves * (len(kept) - 1) / len(kept)  # the lesson has no such factor

    def total(self, terms, level=0.95):
        estimate, se = self.coef[terms].sum(), sqrt(self.cov.loc[terms, terms].sum().sum())
        return np.array([estimate, se, *stats.t.interval(level, self.df, estimate, se)])

    def predict(self, new, level=0.95, interval="prediction", weight=1):
        found = self.fit.get_prediction(pd.DataFrame([new]), weights=weight)
        ends = found.conf_int(obs=interval == "prediction", alpha=1 - level)[0]
        return np.array([found.predicted_mean[0], *ends])

    def influence(self):
        found = self.fit.get_influence()
        inside, df = found.resid_studentized_internal, self.fit.df_resid
        outside = inside * sqrt((df - 1) / (df - inside**2))
        columns = found.hat_matrix_diag, outside, found.cooks_distance[0]
        return [pd.Series(column, self.fit.resid.index) for column in columns]

    @staticmethod
    def boxcox(formula, data, level):
        model = smf.ols(formula, data)
        X, y = model.exog, model.endog

        def deviance(power):
            z = stats.boxcox(y / stats.gmean(y), power)
            return len(y) * log(np.linalg.lstsq(X, z)[1][0])

        best = optimize.minimize_scalar(deviance).x
        limit = deviance(best) + stats.chi2.ppf(level, 1)
        ends = [optimize.brentq(lambda p: deviance(p) - limit, best, best + d) for d in (-9, 9)]
        return [best, *ends]


class Student:
    """`slip` is a question and the name of a wrong choice, or None for right work."""

    def __init__(self, group, student_id, Fit, slip=None):
        solver, dealt = group.assignment.solver, group.assignment.data_and_keys(student_id)
        self.Fit, self.slip = Fit, slip
        self.ask = solver.variation.chosen
        self.csv, self.names = dealt.csv, tuple((v, name) for name, v in self.ask.items())
        self.right = {q: solver.as_in_source(q, key.right[0]) for q, key in dealt.keys.items()}
        self.open_slips = []  # those that these data allow
        answers = WORK[group.name](self, table(self.csv, self.names), self.ask)
        self.answers = {
            q: solver.as_in_handout(q, np.asarray(answer).tolist()) for q, answer in answers.items()
        }

    def slips(self, question, name):
        if (question, name) not in self.open_slips:
            self.open_slips.append((question, name))
        return self.slip == (question, name)

    def picks(self, question, right, wrong):
        for name, way in wrong.items():
            is_right = np.isscalar(way) and np.isscalar(right) and way == right
            if not is_right and self.slips(question, name):
                return way
        return right

    def decides(self, question, options, right=None):
        wrong = {f"option {option}": option for option in options}
        return self.picks(question, right or self.right[question], wrong)

    def level(self, question):
        level = self.ask["level"] / 100
        return self.picks(question, level, {"95%": 0.95, "each tail": 2 * level - 1})

    def sandwich(self, question):
        return self.picks(question, None, {f"{kind} sandwich": kind for kind in SANDWICHES})

    def beside(self, question, fit, term, other):
        """A coefficient, and whatever this course asks for beside it."""
        term = self.picks(question, term, {f"figures for the {other.lower()}": other})
        estimate, se, lower, upper = fit.total([term])
        ways = {"standard error itself": se, "t statistic": estimate / se}
        ways |= {"is the half-width": upper - estimate}
        asked = dict(zip(["se", "t", "margin"], ways.values(), strict=True))[self.ask["beside"]]
        ways |= {"whole width": upper - lower, "1.96": 1.96 * se}
        return [estimate, self.picks(question, asked, ways)]


def table(csv, names):
    return from_csv(csv).rename(columns=dict(names))


def side(lower, upper, value=0):
    return "a" if upper < value else "c" if lower > value else "b"


def by_normal(ends, level, df):
    """The interval, with the normal's quantile in place of t's."""
    middle, tail = np.mean(ends), (1 - level) / 2
    return middle + (np.asarray(ends) - middle) * stats.norm.isf(tail) / stats.t.isf(tail, df)


def lag_one(r):
    return r[1:] @ r[:-1] / (r @ r)


def ar1(rho, data):
    return linalg.toeplitz(rho ** np.arange(len(data)))


def diagnostics(me, data, ask):
    both, alone = "minutes ~ distance + parcels", "minutes ~ distance"
    formula = me.picks("q1", both, {"parcels out": alone, "no intercept": f"{both} - 1"})
    leverage, studentized, cook = me.Fit(formula, data).influence()
    far, outlier, row = leverage.idxmax(), studentized.abs().idxmax(), cook.idxmax()
    rows = data.drop(row) if me.slips("q1", "every row") else data
    first = me.beside("q1", me.Fit(formula, rows, kind=me.sandwich("q1")), "distance", "parcels")
    row = me.picks("q3", row, {"most leverage": far, "largest residual": outlier})
    pattern = me.decides("q4", "abcd")

    wrong = {"still in": [], "the outlier": [row, outlier], "most parcels": [row, far]}
    if len({row, outlier, far}) == 3:
        wrong["all three"] = [row, outlier, far]
    wrong |= {k: [v] for k, v in [("after", row + 1), ("before", row - 1)] if v in data.index}
    rest, weights = data.drop(me.picks("q6", [row], wrong)), None
    if pattern != "a" and me.slips("q6", "weighted"):
        weights = rest["parcels" if pattern == "c" else "distance"] ** (
            2.0 if pattern == "d" else -2.0
        )
    kind = me.picks("q6", "HC3", {"classical": None} | {f"use {k}": k for k in SANDWICHES})
    fit = me.Fit(me.picks("q6", formula, {"parcels are missing": alone}), rest, weights, kind=kind)
    level = me.level("q6")
    estimate, se, *ends = fit.total(
        [me.picks("q6", "distance", {"for the parcels": "parcels"})], level
    )
    if me.slips("q6", "normal"):
        ends = stats.norm.interval(level, estimate, se)
    answers = {"q1": first, "q3": int(row), "q4": pattern, "q6": [se, *ends]}
    return answers | {"q7": side(*ends, ask["rate"])}


def transformations(me, data, ask):
    parabola = "thickness + I(thickness**2)"
    others = {"polishing": "thickness + polish", "logged the thickness": "log(thickness)"}
    others["square of the thickness"] = parabola
    right = me.picks("q2", "thickness", others)
    wrong = {"alone": "drying ~ 1", "places": "thickness ~ drying", "gloss": "gloss ~ thickness"}
    level = me.picks("q2", ask["interval"] / 100, {"95%": 0.95})
    best = me.Fit.boxcox(me.picks("q2", f"drying ~ {right}", wrong), data, level)
    scale = me.decides("q4", "abcd")

    powers = {"as it is": 1, "square root": 0.5, "logarithm": 0, "reciprocal": -1}
    power = list(powers.values())["abcd".index(scale)]
    power = me.picks("q5", power, powers | {"estimate of λ": best[0]})
    y = data["drying"].to_numpy()
    fit = me.Fit(
        f"z ~ {me.picks('q5', right, others)}", data.assign(z=y**power if power else log(y))
    )

    def back(z):
        return z ** (1 / power) if power else np.exp(z)

    level = me.level("q5")
    level = me.picks("q5", level, {"at the level": (1 + level) / 2})
    interval = me.picks("q5", "prediction", {"all such coats": "confidence"})
    new = {"thickness": ask["coat"], "polish": data["polish"].mean()}
    middle, *ends = fit.predict(new, level, interval)
    if me.slips("q5", "normal"):
        ends = by_normal(ends, level, len(y) - 2)
    lower, upper = sorted(back(np.array(ends)))
    tin = [back(middle), me.picks("q5", upper, {"lower limit": lower})]
    if power != 1:
        wrong = {"Transform them back": [middle, ends[1]]}
        wrong["is the mean"] = [back(middle + fit.residuals).mean(), upper]
        tin = me.picks("q5", tin, wrong)

    curves = {"straight line": "thickness", "not the thickness itself": "I(thickness**2)"}
    theirs = me.Fit(f"drying ~ {me.picks('q6', parabola, curves)}", data)
    own = 1 - np.sum((y - back(fit.fitted)) ** 2) / np.sum((y - y.mean()) ** 2)
    if power != 1:
        squared = np.corrcoef(y, back(fit.fitted))[0, 1] ** 2
        own = me.picks("q6", own, {"another scale": fit.r_squared, "correlation": squared})
    fair = [me.picks("q6", theirs.r_squared, {"adjusted": theirs.adjusted}), own]

    law = me.decides("q7", "abcd")
    laws = {"line in x": "a", "root of x": "b", "logarithm of x": "c", "reciprocal of x": "d"}
    g = {"a": np.positive, "b": sqrt, "c": log, "d": np.reciprocal}[me.picks("q8", law, laws)]
    response = me.picks("q8", "gloss", {"logged the gloss": "log(gloss)"})
    shine = me.Fit(f"{response} ~ x", data.assign(x=g(data["polish"].astype(float))))
    means = shine.coef.iloc[0] + shine.coef["x"] * g(np.array([0.0, 10.0]) + ask["start"])
    rise = np.diff(means if response == "gloss" else np.exp(means))[0]
    if law != "a":
        rise = me.picks("q8", rise, {"ten times": 10 * shine.coef["x"]})
    return {"q2": best, "q4": scale, "q5": tin, "q6": fair, "q7": law, "q8": rise}


def weights(me, data, ask):
    choice = me.decides("q1", "abcd")
    rules = {"a": ("fat", 0), "b": ("fat", -2), "c": ("vats", 1), "d": ("vats", -1)}
    column, power = rules[choice]
    other = {"weighted by 1/.*2,": rules["b"]} if choice != "b" else {}
    if column == "fat":
        other |= {"weighted by [a-z_]+,": rules["c"], "weighted by 1/[a-z_]+,": rules["d"]}
    if power:
        powers = {"unweighted": 0, "inverted": -power, "roots": power / 2, "squared": power * 2}
        other |= {name: (column, each) for name, each in powers.items()}
    column, power = me.picks("q2", (column, power), other)
    formula = me.picks("q2", "cheese ~ fat", {"vats into the mean": "cheese ~ fat + vats"})
    fit = me.Fit(formula, data, data[column] ** float(power), kind=me.sandwich("q2"))
    slope = me.beside("q2", fit, "fat", "Intercept")

    power = me.picks("q4", power, {"unweighted": 0})
    new = {"fat": ask["new_fat"], "vats": ask["new_vats"]}
    weight = me.picks("q4", new[column] ** power, {"weight of 1": 1})
    level, interval = me.level("q4"), me.picks("q4", "prediction", {"for the mean": "confidence"})
    fit = me.Fit(formula, data, data[column] ** float(power))
    _, *tomorrow = fit.predict(new, level, interval, weight)
    if me.slips("q4", "normal"):
        tomorrow = by_normal(tomorrow, level, len(data) - 2)

    line = "store ~ day"
    r = me.Fit(me.picks("q5", line, {"trend out": "store ~ 1"}), data).residuals
    wrong = {
        "correlation": np.corrcoef(r[1:], r[:-1])[0, 1],
        "regression": r[1:] @ r[:-1] / (r[:-1] @ r[:-1]),
        "Durbin–Watson": 1 - np.sum(np.diff(r) ** 2) / (r @ r) / 2,
        "lag 2": r[2:] @ r[:-2] / (r @ r),
    }
    rho = me.picks("q5", lag_one(r), wrong)
    belief = me.decides("q6", "abc", "b" if rho > 0.25 else "c" if rho < -0.25 else "a")

    V = ar1(rho, data)
    wrong = {
        "the OLS fit": {},
        "OLS with HC3": {"kind": "HC3"},
        "Newey|the OLS fit": {"kind": "HAC"},
    }
    wrong |= {"wrong sign": {"V": ar1(-rho, data)}, "inverse of V": {"V": np.linalg.inv(V)}}
    trend = me.Fit(line, data, **me.picks("q8", {"V": V}, wrong))
    if me.slips("q8", "REML"):  # which statsmodels hasn't
        trend = lk.gls(line, data, ar=1)
    if me.slips("q8", "first day"):
        trend = me.Fit(line, (data - rho * data.shift()).dropna())
    days = me.picks("q8", ask["days"], {"one day": 1})
    warming = [days * trend.coef["day"], days * trend.se["day"]]
    return {"q1": choice, "q2": slope, "q4": tomorrow, "q5": rho, "q6": belief, "q8": warming}


def capstone(me, data, ask):
    wrong = {"water out": "dose", "no intercept": "0 + water + dose"}
    right = me.picks("q1", "water + dose", wrong | {"plot's place": "water + dose + plot"})
    first = me.Fit(f"harvest ~ {right}", data, kind=me.sandwich("q1"))
    first = me.beside("q1", first, "dose", "water")
    diagnosis = me.decides("q3", "abcde")
    if diagnosis == "a" and right == "dose":  # the curve brings the water back into the model
        right = "water + dose"
    usual = f"harvest ~ {right}"
    analysts = me.Fit(usual, data)

    def logs(*columns, function="log"):
        return " ".join(f"{function}({x})" if x in columns else x for x in usual.split())

    others = {"logged the water": "a", "logged the harvest": "b", "weighted the rows": "c"}
    others |= {"used GLS": "d", "left out a row": "e", "analyst's fit": ""}
    remedy = me.picks("q4", diagnosis, others)
    formula, rows, by, power, V, kind = usual, data, "dose", 0, None, me.sandwich("q4")
    if remedy == "a":
        formula = logs("water")
    if remedy == diagnosis == "a":
        wrong = {"logarithm of the dose": logs("dose"), "both": logs("water", "dose")}
        wrong |= {f"square of the {x}": f"{usual} + I({x}**2)" for x in ["water", "dose"]}
        if me.right["q3"] != "a":  # with no curve to see, the better fit decides
            formula = max(formula, logs("dose"), key=lambda f: me.Fit(f, data).r_squared)
        formula = me.picks("q4", formula, wrong)
    if remedy == "b":
        wrong = {"base 10": logs("harvest", function="log10")}
        wrong["predictors as well"] = logs("harvest", "water", "dose")
        formula = me.picks("q4", logs("harvest"), wrong)
    if remedy == "c":
        if me.right["q3"] != "c" == diagnosis:
            by = max(
                "water", "dose", key=lambda x: np.corrcoef(data[x], analysts.residuals**2)[0, 1]
            )
        by = me.picks("q4", by, {"by the water": "water"})
        power = me.picks(
            "q4", -2.0, {"not over its square": -1.0, "inverted": 2.0, "squared": -4.0}
        )
    if remedy == "d":
        r = analysts.residuals
        wrong = {"correlation": np.corrcoef(r[1:], r[:-1])[0, 1], "wrong sign": -lag_one(r)}
        rho = me.picks("q4", lag_one(r), wrong | {"of the harvests": data["harvest"].autocorr()})
        if me.slips("q4", "REML"):
            rho = lk.gls(usual, data, ar=1).correlation["rho"]
        V = ar1(rho, data)
        if me.slips("q4", "analyst's fit.*(HAC|estimate follows)"):
            V, kind = None, "HAC"
    if remedy == "e":
        leverage, studentized, cook = analysts.influence()
        row = studentized.abs().idxmax()
        wrong = {"two rows": cook.nlargest(2).index, "most leverage": leverage.idxmax()}
        wrong |= {k: v for k, v in [("after", row + 1), ("before", row - 1)] if v in data.index}
        rows = data.drop(me.picks("q4", row, wrong))
    model = (formula, rows, rows[by] ** power if power else None, V)
    fit = me.Fit(*model, kind=kind)
    about = me.picks("q4", "dose", {"coefficient of the water": "water"})
    estimate, se, *ends = fit.total([about if about in fit.coef else f"log({about})"])

    new = {"water": ask["new_water"], "dose": ask["new_dose"], "plot": len(data) + 1}
    weight = me.picks("q5", new[by] ** power, {"weight of 1": 1})
    level, interval = me.level("q5"), me.picks("q5", "prediction", {"many plots": "confidence"})
    expected = me.Fit(*model).predict(new, level, interval, weight)
    if me.slips("q5", "normal"):
        expected = by_normal(expected, level, len(rows) - 3)
    if formula.startswith("log") and not me.slips("q5", "Transform them back"):
        expected = 10**expected if formula.startswith("log10") else np.exp(expected)
        if me.slips("q5", "is the mean"):
            expected[0] *= np.exp(fit.residuals).mean()
    if me.slips("q5", "analyst's model"):
        expected = analysts.predict(new, level)
    return {"q1": first, "q3": diagnosis, "q4": [estimate, se], "q5": expected, "q6": side(*ends)}


@cache
def resistant(formula, csv, names):
    """Both routes take the MM-estimate from lecturekit, since the hand-out means that one."""
    return lk.resistant(formula, table(csv, names))


def insulation(me, data, ask):
    def formula(logged=(), without=()):
        terms = [x for x in ["loft", "wall", "area", "age"] if x not in without]
        return "bill ~ " + " + ".join(f"log({x})" if x in logged else x for x in terms)

    def mm(formula):
        return resistant(formula, me.csv, me.names)

    no_wall = {"wall's insulation out": ["wall"]}
    wrong = {"area out": ["area"], "age out": ["age"], "area and the age": ["area", "age"]}
    without = me.picks("q1", [], no_wall | wrong)
    first = me.beside(
        "q1", me.Fit(formula((), without), data, kind=me.sandwich("q1")), "loft", "wall"
    )
    diagnosis = me.decides("q3", "abcdef")
    is_grouped, has_clump, bends = (diagnosis in some for some in ["abc", "ade", "bdf"])

    logged, square, rows = [], "", data
    if bends:
        x, other = sorted(["area", "age"], key=lambda v: mm(formula([v])).sigma)
        wrong = {f"logarithm of the {other}": [other], "both": [x, other], "unmended": []}
        logged = me.picks("q4", [x], wrong)
        if me.slips("q4", f"square of the {x}"):
            logged, square = [], f" + I({x}**2)"
    mended = formula(logged) + square
    if has_clump:
        _, studentized, cook = me.Fit(mended, data).influence()
        weight = mm(mended).weights
        wrong = {"kept the clump": weight >= 0, "low weight": weight > 0.5}
        wrong |= {"Cook": cook < 4 / len(data), "residuals": studentized.abs() < 3}
        wrong["worst row"] = data.index != mm(mended).residuals.abs().idxmax()
        if bends:
            wrong["before you had mended"] = mm(formula()).weights > 0
        rows = data[me.picks("q4", weight > 0, wrong)]
    wrong = {f"{kind} sandwich, with no clusters": (kind, None) for kind in SANDWICHES}
    wrong |= {f"clustered {kind}": (kind, "estate") for kind in ["HC0", "HC1"]}
    if is_grouped:
        kind, cluster = me.picks("q4", ("HC3", "estate"), wrong | {"did not cluster": (None, None)})
    else:
        kind, cluster = me.picks("q4", (None, None), wrong | {"You clustered": ("HC3", "estate")})
    # Question 7 brings the age back into the model, as a bend does its predictor.
    without = [] if "age" in without else [x for x in without if x not in logged]
    without = me.picks("q4", without, no_wall | {"loft's insulation out": ["loft"]})
    fit = me.Fit(formula(logged, without) + square, rows, kind=kind, cluster=cluster)
    if has_clump and not is_grouped and me.slips("q4", "resistant fit itself"):
        fit = Package(mended, data)
        fit.fit, fit.coef = mm(mended), mm(mended).coef

    terms = me.picks("q4", [x for x in ["loft", "wall"] if x in fit.coef], {"loft alone": ["loft"]})
    level, cm = me.level("q5"), me.picks("q4", ask["extra"], {"one centimetre": 1})
    change, se, _, upper = cm * fit.total(terms, level)
    quantile = (upper - change) / se
    if len(terms) == 2:
        each = cm * fit.se[terms]
        se = me.picks("q4", se, {"covariance": np.hypot(*each), "added the two": each.sum()})
    dfs = {"estates that give": len(rows) - 5} if cluster else {"homes give": 19}
    wrong = {
        name: stats.t.ppf((1 + level) / 2, df) for name, df in (dfs | {"normal": np.inf}).items()
    }
    quantile = me.picks("q5", quantile, wrong)
    ends = [change - quantile * se, change + quantile * se]

    old, coef = ask["old"], fit.coef
    if "age" in logged:
        gap = coef["log(age)"] * me.picks("q7", log(old / 15), {"difference in age": old - 15})
    else:
        gap = coef["age"] * (old - 15)
    if "age" in square:
        gap += coef.iloc[-1] * (old**2 - 15**2)
    if (bends or has_clump) and me.slips("q7", "analyst's fit"):
        gap = me.Fit(formula(), data).coef["age"] * (old - 15)
    answers = {"q1": first, "q3": diagnosis, "q4": [change, se], "q5": ends}
    return answers | {"q6": side(*ends), "q7": gap}


WORK = {f.__name__: f for f in [diagnostics, transformations, weights, capstone, insulation]}
ROUTES = [Package, Statsmodels]


def verdicts_on(group, student_id, answers):
    """As `grade` marks the receipts of those answers."""
    dealt, so_far = group.assignment.data_and_keys(student_id), Analysis()
    verdicts = {}
    for name, answer in answers.items():
        value = plain(answer, options="abcdef" if isinstance(answer, str) else "")
        verdicts[name] = verdict_on(Receipt(name, [value]), name, so_far, dealt, group.assignment)
    return verdicts


def outcome(group, student_id, Fit, slip):
    verdicts = verdicts_on(group, student_id, Student(group, student_id, Fit, slip).answers)
    lost = [name for name, verdict in verdicts.items() if verdict.status != "right"]
    if not lost:  # it is sound after all, or too small to be told from the right answer
        return "free"
    if not slip or lost != [slip[0]]:
        return f"loses {', '.join(lost)}"
    message = verdicts[slip[0]].message
    is_named = message != UNKNOWN if slip[1].startswith("option") else re.search(slip[1], message)
    return "named" if is_named else "not named"


def by_rotation(group, each):
    """Every student does right work by each route, and then `each` of the slips least tried."""
    tried, outcomes = Counter(), Counter()
    for student, Fit in product(group.assignment.students, ROUTES):
        open_slips = Student(group, student.id, Fit).open_slips
        open_slips.sort(reverse=Fit is Statsmodels)  # so that the two routes aren't in step
        chosen = sorted(open_slips, key=lambda slip: tried[slip, Fit])[:each]
        for slip in [None, *chosen]:
            tried[slip, Fit] += 1
            outcomes[slip, outcome(group, student.id, Fit, slip)] += 1
    return outcomes
