"""How plainly each fault shows in a sample, so that no problem's answer is a matter of luck."""

import numpy as np
from scipy import special

from ...estimators.diagnostics import standardized_residuals, studentized_residuals
from ...estimators.hypotheses import f_statistic
from ...estimators.least_squares import QR, decompose


class Evidence:
    """For one design, the p-value of each sign that the residuals of y ~ x + z can show."""

    def __init__(self, x: np.ndarray, z: np.ndarray, site: np.ndarray) -> None:
        line = np.column_stack([np.ones(len(x)), x, z])
        sites = np.eye(site.max() + 1)[site, 1:]
        self.x = x
        self.line = decompose(line)
        self.bent = decompose(np.column_stack([line, x**2, x**3]))
        self.by_site = decompose(np.column_stack([line, sites]))

    def __call__(self, y: np.ndarray) -> dict[str, float]:
        r = self.line.residuals(y)
        n = len(y)
        r_tilde = standardized_residuals(r, self.line.leverage, 3)
        largest = np.abs(studentized_residuals(r_tilde, 3)).max()
        return {
            "curve": self.f_test(self.bent, r),
            "variance": correlation_test(np.sqrt(np.abs(r_tilde)), self.x),
            "outliers": 2 * n * special.stdtr(n - 4, -largest),  # Bonferroni's bound
            "groups": self.f_test(self.by_site, r),
            "serial": correlation_test(r[1:], r[:-1]),
        }

    def f_test(self, larger: QR, r: np.ndarray) -> float:
        n, p = larger.Q.shape
        left = larger.residuals(r)
        return special.fdtrc(p - 3, n - p, f_statistic(r @ r, left @ left, p - 3, n - p))


def correlation_test(a: np.ndarray, b: np.ndarray) -> float:
    rho = np.corrcoef(a, b)[0, 1]
    df = len(a) - 2
    return 2 * special.stdtr(df, -abs(rho) * np.sqrt(df / (1 - rho**2)))
