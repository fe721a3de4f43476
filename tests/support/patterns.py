"""For each thing that a residual plot can show, the p-value of a textbook's test for it.

They work on a fit's whitened X and y, in statsmodels and SciPy, and so apart from our own code.
"""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import acorr_breusch_godfrey, het_breuschpagan


def refitted(fit, *more):
    X = np.column_stack([fit.design.X, *more])
    return sm.OLS(fit.whiten(fit.design.y), fit.whiten(X)).fit()


def bend(fit, along=None):
    """Of the square of a predictor's values or, as in Tukey's test, of the fitted values."""
    x = stats.zscore(np.asarray(fit.fitted if along is None else along, dtype=float))
    return refitted(fit, x**2).pvalues[-1]


def funnel(fit, along=None):
    """Breusch and Pagan's, against a predictor's values or the fitted values."""
    x = np.asarray(fit.fitted if along is None else along, dtype=float)
    return het_breuschpagan(refitted(fit).resid, sm.add_constant(x))[1]


def not_normal(fit):
    """Shapiro and Wilk's."""
    return stats.shapiro(refitted(fit).get_influence().resid_studentized_internal).pvalue


def outlier(fit):
    """Of the largest studentized residual, with Bonferroni's correction."""
    return refitted(fit).outlier_test()[:, 2].min()


def serial(fit, lags=1):
    """Breusch and Godfrey's, for rows that are in time order."""
    assert fit.method == "OLS", "statsmodels would add a constant to a whitened design"
    return acorr_breusch_godfrey(refitted(fit), lags, result_object=True)[1]
