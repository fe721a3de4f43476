"""The faults and their remedies, and what the student is told about each."""

from dataclasses import dataclass

from ..outline import Outline, by_name, spelt


@dataclass(frozen=True)
class Fault:
    name: str  # as it is offered
    sign: str  # how it shows
    absent: str  # what is seen when it isn't there
    harm: str  # if it is left
    remedy: str
    lesson: int
    echoes: tuple[str, ...] = ()  # the other faults whose signs it can give
    also: tuple[set[str], ...] = ()  # the other choices that the lessons advise for it

    def mended_by(self, chosen: tuple[str, ...]) -> set[str]:
        """Those of the chosen remedies that mend it, if any do."""
        return next((way for way in [{self.remedy}, *self.also] if way <= set(chosen)), set())


FAULTS = {
    "curve": Fault(
        "The mean bends",
        "Against x, the trend of the residuals is an arch or a bowl.",
        "Against x, the trend strays from zero no more than chance allows.",
        "A straight line estimates the wrong thing, and no standard error allows for that.",
        "square",
        7,
    ),
    "variance": Fault(
        "The variance is uneven",
        "Against x, the residuals make a funnel.",
        "The residuals are about as spread out at small x as at large x.",
        "The usual standard error assumes one variance, so it can be too small or too large.",
        "sandwich",
        5,
        ("outliers",),
        ({"cluster"},),
    ),
    "scale": Fault(
        "y is on the wrong scale",
        "The trend of the residuals is a bowl, and they spread out on the side where y is large.",
        "That would give a positive y, a bowl, and a funnel that opens as y grows.",
        "Both the mean and the variance of the model are wrong.",
        "log",
        6,
        ("curve", "variance", "outliers"),
        ({"poisson", "sandwich"}, {"poisson", "cluster"}),  # lesson 12's way to a mean
    ),
    "counts": Fault(
        "y is a count",
        "y takes only small whole values, zero among them, so the points lie in stripes.",
        "y isn't held to small whole values.",
        "A count's mean levels off at zero, and its variance grows with it. OLS allows neither.",
        "poisson",
        12,
        ("curve", "variance", "outliers", "scale"),
    ),
    "outliers": Fault(
        "A few rows are outliers",
        "A few points lie far from the rest, which make an ordinary cloud.",
        "No residual is further out than the largest in a sample of this size often is.",
        "They pull the line and swell s, so the interval is wide, and may be out of place.",
        "resistant",
        16,
        ("curve", "variance"),
    ),
    "groups": Fault(
        "Rows from one site are alike",
        "Some sites lie mostly above zero, and others mostly below.",
        "The sites' means differ no more than means of ten rows do by chance.",
        "Rows from one site repeat one another, so the usual interval is mostly too narrow.",
        "cluster",
        15,
    ),
    "serial": Fault(
        "Errors on nearby days are alike",
        "In the order of the days, the residuals make long runs on one side of zero.",
        "In the order of the days, the residuals cross zero about as often as chance would.",
        "Neighbouring rows repeat one another, so the usual interval is mostly too narrow.",
        "ar",
        11,
    ),
    "collinear": Fault(
        "x and z are nearly the same",
        "z against x is almost a straight line. No residual plot shows this.",
        "z against x is a cloud, so each varies while the other is held.",
        "That widens every interval, and rightly so, since z hardly varies once x is known.",
        "keep",
        14,
    ),
}

# Lessons 5 and 13 advise these on a doubt, or from how the rows were collected. They leave an
# interval honest where there is nothing to mend, so they are never marked wrong.
PRECAUTIONS = {"sandwich", "cluster", "ar"}
# Each remedy as it is offered, and what comes of using it where it isn't called for.
REMEDIES = {
    "square": ("Add the square of x", "The square spends a coefficient and mends no cause here."),
    "sandwich": (
        "Use HC3 standard errors",
        "HC3 is a fair precaution, as lesson 5 says, though it mends no cause here.",
    ),
    "log": ("Take the logarithm of y", "The logarithm fits a curve that these data don't follow."),
    "poisson": (
        "Fit a Poisson regression",
        "Poisson regression needs a mean that is linear on the log scale, and either a sandwich or "
        "a variance in proportion to that mean.",
    ),
    "resistant": (
        "Rely on a resistant fit",
        "Lesson 16 fits a resistant line beside least squares, as a check. But these rows are as "
        "good as one another, so it shouldn't take its place.",
    ),
    "cluster": (
        "Cluster the errors by site",
        "Clustering is a fair precaution, but these sites don't call for it, and it leaves at most "
        "7 degrees of freedom.",
    ),
    "ar": (
        "Fit GLS with AR(1) errors",
        "AR(1) errors are a fair precaution for rows in time order, but these days aren't alike.",
    ),
    "keep": (
        "Keep both, and say that x and z can't be told apart",
        "Here the data can tell x from z perfectly well.",
    ),
    "drop": (
        "Drop z",
        "Without z, x gets the credit for whatever part of z's effect goes along with it.",
    ),
}


def remedies_for(faults: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(remedy for remedy in REMEDIES if remedy in {FAULTS[f].remedy for f in faults})


def taught_in(outline: Outline) -> list[str]:
    """The faults whose remedies this course teaches or, if there are none, all."""
    lessons = by_name(outline.lessons)
    taught = [kind for kind, fault in FAULTS.items() if spelt(fault.lesson) in lessons]
    return taught if taught and outline.is_own else list(FAULTS)
