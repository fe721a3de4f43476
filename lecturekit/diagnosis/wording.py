"""What the check-up says of each kind of change. `before` and `after` are the step's two fits."""

from typing import NamedTuple


class Words(NamedTuple):
    kind: str  # of the finding
    lesson: int
    sign: str  # what to call it, if it only looked like a fault: "What looked like a bend ..."
    title: str
    evidence: str
    remedy: str
    plot: str = "residuals"
    option: str = "against"  # the name of the plot's argument that takes the column


KINDS = {
    "scale": Words(
        "scale",
        8,
        "a wrong scale",
        "The response is on the wrong scale",
        "With the Jacobian, which makes the scales comparable, the data are likelier under "
        "{after.formula} than under {before.formula}.",
        "Fit that. Its predictions, once transformed back, will be medians.",
    ),
    "curve": Words(
        "curve",
        7,
        "a bend",
        "The mean bends along {names}",
        "Allowing for the bend takes s from {before.sigma:.3g} to {after.sigma:.3g}.",
        "Fit {after.formula}, and don't trust the curve beyond the data.",
        "partial_residuals",
        "predictors",
    ),
    "interaction": Words(
        "curve",
        18,
        "an interaction",
        "The effects of {names} depend on one another",
        "Allowing for the interaction takes s from {before.sigma:.3g} to {after.sigma:.3g}.",
        "Add it, and then give the effect of one predictor at several values of the other.",
        "effect",
        "predictor",
    ),
    "factor": Words(
        "groups",
        3,
        "a missing factor",
        "The residuals differ by {names}, which the model leaves out",
        "A mean for each level takes s from {before.sigma:.3g} to {after.sigma:.3g}.",
        "Add it as a factor, unless it is a consequence of the response, or of the predictor that "
        "you are asking about. The other coefficients then compare rows with the same {names}.",
    ),
    "outliers": Words(
        "outliers",
        16,
        "outliers",
        "The other rows don't predict {names}",
        "Without {names}, s goes from {before.sigma:.3g} to {after.sigma:.3g}.",
        "Check the source for a slip, or for a reason why such rows differ. Unless you find one, "
        "report the fit both with and without them.",
    ),
    "variance": Words(
        "variance",
        5,
        "an uneven spread",
        "The variance isn't constant",
        "The residuals' spread changes with {names}.",
        "Use the sandwich, which mends the intervals for the coefficients. For more precision, or "
        "to predict single rows, model the variance and use weights, as in lesson 10.",
        "spread",
    ),
    "groups": Words(
        "groups",
        15,
        "groups",
        "Rows of the same {names} aren't independent",
        "Their residuals have a correlation of about {model.correlation[rho]:.2f}, so the usual "
        "standard errors are wrong, and HC3 alone doesn't notice.",
        "Cluster the standard errors. A random intercept, where the fit can take one, adds "
        "precision, but it moves the estimates, so compare them with the old ones.",
    ),
    "serial": Words(
        "serial",
        11,
        "runs of residuals",
        "The errors follow one another",
        "In {model.timeline.words}, each residual has a correlation of {model.alpha[0]:.2f} with "
        "the one before, so the usual standard errors are wrong, and HC3 doesn't notice.",
        "Allow for that, if this order is time. A slow bend or a step in the mean looks much the "
        "same, so see whether the picture suggests one.",
        "autocorrelation",
        "order",
    ),
}
