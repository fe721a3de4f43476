"""Right answers as students write them, from the hand-out's text and without the solutions.

`$name` stands for what the hand-out asks, and `$q1` for the decision that evidence.py supports.
Each assignment is worked once with the package, and once with NumPy and SciPy alone.
"""

BY_HAND = """
from scipy import optimize, stats

def design(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])

def solve(X, y, V=None):
    P = np.eye(len(y)) if V is None else np.linalg.inv(V)
    bread = np.linalg.inv(X.T @ P @ X)
    b = bread @ X.T @ P @ np.asarray(y)
    e = np.asarray(y) - X @ b
    s2 = e @ P @ e / (len(y) - X.shape[1])
    return b, s2 * bread, s2, e

def pair(b, C, j, df):
    se = C[j, j] ** 0.5
    return [b[j], {"se": se, "t": b[j] / se, "margin": stats.t.ppf(0.975, df) * se}["$beside"]]

def band(b, C, variance, x, level, df):
    return stats.t.interval(level / 100, df, x @ b, np.sqrt(x @ C @ x + variance))

def ar(n, k):
    return k ** np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
"""
PAIR = """row_ = {fit}.tidy().loc["${term}"]
other = dict(se=row_.se, t=row_.t, margin=(row_.upper - row_.lower) / 2)["$beside"]
{name} = [row_.estimate, other]"""

WEIGHTS = {
    "q1": 'choice = "$q1"',
    "q2": """rule = dict(a="$fat^0", b="1/$fat^2", c="$vats", d="1/$vats")["$q1_meant"]
fit = lk.wls("$cheese ~ $fat", data, rule)
"""
    + PAIR.format(fit="fit", term="fat", name="slope"),
    "q3": """def wls_se(X, y, w):
    table = pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y)
    return lk.wls("y ~ .", table, w).se""",
    "q4": """new_day = {"$fat": $new_fat, "$vats": $new_vats}
found = fit.predict(new_day, "prediction", level=$level / 100).iloc[0]
tomorrow = {"upper": found["upper"], "lower": found["lower"]}""",
    "q5": 'rho = lk.ols("$store ~ $day", data).residuals.autocorr()',
    "q6": 'belief = "$q6"',
    "q7": """def whiten(v, rho):
    return np.linalg.solve(np.linalg.cholesky($sd**2 * lk.ar1(len(v), rho)), v)""",
    "q8": """trend = lk.gls("$store ~ $day", data, lk.ar1(160, rho))
warming = [$days * trend.coef["$day"], $days * trend.se["$day"]]""",
}
WEIGHTS_BY_HAND = WEIGHTS | {
    "q2": """variance = dict(
    a=lambda f, v: 1 + 0 * f, b=lambda f, v: f**2, c=lambda f, v: 1 / v, d=lambda f, v: v
)["$q1_meant"]
V = np.diag(variance(data["$fat"], data["$vats"]))
b, C, s2, _ = solve(design(data["$fat"]), data["$cheese"], V)
slope = pair(b, C, 1, 158)""",
    "q3": """def wls_se(X, y, w):
    return np.sqrt(np.diag(solve(X, y, np.diag(1 / w))[1])).round(4)""",
    "q4": """new_variance = s2 * variance($new_fat, $new_vats)
tomorrow = band(b, C, new_variance, np.array([1, $new_fat]), $level, 158)""",
    "q5": """e = solve(design(data["$day"]), data["$store"])[3]
rho = sum(e[1:] * e[:-1]) / sum(e**2)""",
    "q7": """def whiten(v, rho):
    rest = [(v[i] - rho * v[i - 1]) / (1 - rho**2) ** 0.5 for i in range(1, len(v))]
    return [value / $sd for value in [v[0], *rest]]""",
    "q8": """b8, C8, *_ = solve(design(data["$day"] / $days), data["$store"], ar(160, rho))
warming = (b8[1], C8[1, 1] ** 0.5)""",
}

DIAGNOSTICS = {
    "q1": 'full = lk.ols("$minutes ~ $parcels + $distance", data)\n'
    + PAIR.format(fit="full", term="distance", name="first"),
    "q2": """def deleted_residuals(X, y):
    rows = np.arange(len(y))
    refit = lambda keep: np.linalg.lstsq(X[keep], y[keep])[0]
    errors = np.array([y[i] - X[i] @ refit(rows != i) for i in rows])
    s = np.sqrt(np.sum((y - X @ refit(rows)) ** 2) / (len(y) - X.shape[1]))
    return errors / dict(none=1, s=s, rms=np.sqrt(np.mean(errors**2)))["$unit"]""",
    "q3": "row = $q3",
    "q4": 'pattern = "$q4"',
    "q5": """def true_sds(X, variances):
    return np.sqrt(np.linalg.pinv(X) ** 2 @ variances)""",
    "q6": """table = lk.ols(full.formula, data.drop(row)).robust().tidy($level / 100)
robust = table.loc["$distance", ["upper", "lower", "se"]]""",
    "q7": 'verdict = "$q7"',
}
DIAGNOSTICS_BY_HAND = DIAGNOSTICS | {
    "q1": """X, y = design(data["$distance"], data["$parcels"]), data["$minutes"].to_numpy()
first = pair(*solve(X, y)[:2], 1, 147)""",
    "q6": """X6, y6 = np.delete(X, row, 0), np.delete(y, row)
b, _, _, e = solve(X6, y6)
A = np.linalg.pinv(X6)
se = np.linalg.norm(A[1] * e / (1 - np.diag(X6 @ A)))
robust = [se, stats.t.interval($level / 100, 146, b[1], se)]""",
}

TRANSFORMATIONS = {
    "q1": "def sd_after(mu, sd, lam):\n    return sd * mu**lam / mu",
    "q2": """profile = lk.boxcox(lk.ols("$drying ~ $thickness", data), level=$interval / 100)
best = [profile.lambda_hat, profile.interval]""",
    "q3": """def gain(X, y, lam):
    curve = lk.boxcox(lk.ols("y ~ .", pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y)))
    return 2 * (curve.loglik(lam) - curve.loglik($rival))""",
    "q4": 'scale = "$q4"',
    "q5": """power = dict(a=1, b=0.5, c=0, d=-1)["$q4_meant"]
model = lk.ols(f"boxcox($drying, {power}) ~ $thickness", data)
found = model.predict({"$thickness": $coat}, "prediction", $level / 100, scale="original")
tin = found[["upper", "median"]]""",
    "q6": 'fair = [lk.ols("$drying ~ poly($thickness, 2)", data).r_squared, '
    "model.r_squared_original]",
    "q7": 'law = "$q7"',
    "q8": """bend = dict(a=1, b=0.5, c=0, d=-1)["$q7_meant"]
shine = lk.ols(f"$gloss ~ boxcox($polish, {bend})", data)
rise = shine.predict({"$polish": [$start, $start + 10]})["mean"].diff().iloc[1]""",
}
TRANSFORMATIONS_BY_HAND = TRANSFORMATIONS | {
    "q2": """from scipy.special import boxcox, inv_boxcox

def ell(X, y, k):
    return -len(y) / 2 * np.log(solve(X, boxcox(y, k))[2]) + (k - 1) * np.log(y).sum()

X, y = design(data["$thickness"]), data["$drying"].to_numpy()
top = optimize.minimize_scalar(lambda k: -ell(X, y, k), (-1, 1)).x
drop = lambda k: ell(X, y, top) - ell(X, y, k) - stats.chi2.ppf($interval / 100, 1) / 2
best = [top, optimize.brentq(drop, top - 1, top), optimize.brentq(drop, top, top + 1)]""",
    "q3": "def gain(X, y, lam):\n    return 2 * (ell(X, y, lam) - ell(X, y, $rival))",
    "q5": """power = dict(a=1, b=0.5, c=0, d=-1)["$q4_meant"]
b, C, s2, _ = solve(X, boxcox(y, power))
x0 = np.array([1, $coat])
tin = inv_boxcox([x0 @ b, band(b, C, s2, x0, $level, 98)[1]], power)""",
    "q6": """r2 = lambda fitted: 1 - np.mean((y - fitted) ** 2) / y.var()
curve = np.polyval(np.polyfit(X[:, 1], y, 2), X[:, 1])
fair = np.array([r2(curve), r2(inv_boxcox(X @ b, power))])""",
    "q8": """g = lambda v: boxcox(v, dict(a=1, b=0.5, c=0, d=-1)["$q7_meant"])
rise = np.polyfit(g(data["$polish"]), data["$gloss"], 1)[0] * (g($start + 10) - g($start))""",
}

CAPSTONE = {
    "q1": 'ordinary = lk.ols("$harvest ~ $dose + $water", data)\n'
    + PAIR.format(fit="ordinary", term="dose", name="first"),
    "q2": """def spread_ratio(x, r):
    squares = pd.Series(r**2).groupby(pd.qcut(x, $parts, labels=False)).mean()
    return squares.iloc[-1] / squares.iloc[0]""",
    "q3": 'diagnosis = "$q3"',
    "q4": """formula, e = ordinary.formula, ordinary.residuals
final = dict(
    a=lambda: lk.ols("$harvest ~ $dose + log($water)", data),
    b=lambda: lk.ols("log($harvest) ~ $dose + $water", data),
    c=lambda: lk.wls(formula, data, "$dose^-2"),
    d=lambda: lk.gls(formula, data, lk.ar1(180, round(e.autocorr(), 2))),
    e=lambda: lk.ols(formula, data.drop(e.abs().idxmax())),
)["$q3_meant"]()
second = {"se": final.se["$dose"], "estimate": final.coef["$dose"]}""",
    "q5": """plot_, weight = {"$water": $new_water, "$dose": $new_dose}, dict(d=1).get("$q3_meant")
found = final.predict(plot_, "prediction", $level / 100, "original", weights=weight)
expected = found.drop(columns="mean")""",
    "q6": 'verdict = "$q6"',
}
CAPSTONE_BY_HAND = CAPSTONE | {
    "q1": """X, y = design(data["$water"], data["$dose"]), data["$harvest"].to_numpy()
b, C, _, e = solve(X, y)
first = pair(b, C, 2, 177)""",
    "q4": """fault, x0 = "$q3_meant", np.array([1.0, $new_water, $new_dose])
X4, y4, V, v0 = X.copy(), y, None, 1
if fault == "a":
    X4[:, 1], x0[1] = np.log(X[:, 1]), np.log(x0[1])
if fault == "b":
    y4 = np.log(y)
if fault == "c":
    V, v0 = np.diag(X[:, 2] ** 2), x0[2] ** 2
if fault == "d":
    V = ar(180, e[1:] @ e[:-1] / (e @ e))
if fault == "e":
    X4, y4 = np.delete(X, e.argmax(), 0), np.delete(y, e.argmax())
b4, C4, s2, _ = solve(X4, y4, V)
second = [b4[2], C4[2, 2] ** 0.5]""",
    "q5": """ends = np.array([x0 @ b4, *band(b4, C4, s2 * v0, x0, $level, len(y4) - 3)])
expected = np.exp(ends) if fault == "b" else ends""",
}

INSULATION = {
    "q1": 'table = lk.ols("$bill ~ $age + $area + $wall + $loft", data)\n'
    + PAIR.format(fit="table", term="loft", name="first"),
    "q2": """def tangle(X):
    factor = np.linalg.inv(np.corrcoef(X[:, 1:].T))[-1, -1]
    return dict(factor=factor, root=np.sqrt(factor), left=1 / factor)["$measure"]""",
    "q3": 'diagnosis = "$q3"',
    "q4": """grouped, clumped, curved = ("$q3_meant" in each for each in ["abc", "ade", "bdf"])
forms = ["log($area) + $age", "$area + log($age)"] if curved else ["$area + $age"]
tried = [lk.resistant(f"$bill ~ $wall + $loft + {form}", data, seed=5) for form in forms]
mm = min(tried, key=lambda fit: fit.sigma)
model = lk.ols(mm.formula, data[mm.weights > 0] if clumped else data)
model = model.robust(cluster="$estate") if grouped else model
test = lk.wald(model, "$extra*$wall + $extra*$loft", $level / 100)
change = [test.estimate, test.se]""",
    "q5": "interval = test.interval",
    "q6": 'verdict = "$q6"',
    "q7": """two_ = model.predict({"$age": [$old, 15], "$area": 50, "$loft": 9, "$wall": 9})["mean"]
gap = two_[0] - two_[1]""",
}
INSULATION_BY_HAND = INSULATION | {
    "q1": """X = design(*(data[c] for c in ["$loft", "$wall", "$area", "$age"]))
y = data["$bill"].to_numpy(float)
first = pair(*solve(X, y)[:2], 1, 195)""",
    "q4": """grouped, clumped, curved = ("$q3_meant" in each for each in ["abc", "ade", "bdf"])

def trimmed(j):
    Xj = X.copy()
    if j:
        Xj[:, j] = np.log(X[:, j])
    keep = X[:, 1] + X[:, 2] < np.quantile(X[:, 1] + X[:, 2], 0.8)  # a start with no clump in it
    for _ in range(4):
        b, _, s2, _ = solve(Xj[keep], y[keep])
        keep = (np.abs(y - Xj @ b) < 4.2 * s2**0.5) | (not clumped)
    return solve(Xj[keep], y[keep])[2], j, Xj[keep], y[keep], data["$estate"].to_numpy()[keep]

_, bent, X4, y4, g = min(map(trimmed, [3, 4] if curved else [0]), key=lambda found: found[0])
b, C, _, _ = solve(X4, y4)
if grouped:
    moves = np.array([solve(X4[g != k], y4[g != k])[0] - b for k in set(g)])
    C = moves.T @ moves
a = $extra * np.array([0, 1, 1, 0, 0])
centre, se = a @ b, np.sqrt(a @ C @ a)
change = [centre, se]""",
    "q5": "interval = stats.t.interval($level / 100, 19 if grouped else len(y4) - 5, centre, se)",
    "q7": "gap = b[4] * (np.log($old / 15) if bent == 4 else $old - 15)",
}

ROUTES = {
    "weights": [WEIGHTS, WEIGHTS_BY_HAND],
    "diagnostics": [DIAGNOSTICS, DIAGNOSTICS_BY_HAND],
    "transformations": [TRANSFORMATIONS, TRANSFORMATIONS_BY_HAND],
    "capstone": [CAPSTONE, CAPSTONE_BY_HAND],
    "insulation": [INSULATION, INSULATION_BY_HAND],
}

# The roundings that a hand-out allows beyond significant digits, as Python's formats.
ALSO_ALLOWED = {("weights", "q5"): ".2f", ("transformations", "q2"): ".3f"}
RETYPE = """
def retyped(value, style):
    if isinstance(value, pd.DataFrame):
        value = value.squeeze()
    if isinstance(value, dict | pd.Series):
        return {label: retyped(x, style) for label, x in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [retyped(x, style) for x in value]
    return float(format(value, style)) if isinstance(value, float) else value
"""
