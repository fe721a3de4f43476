"""A step of a slider, beside the same panels drawn as a new figure.

Run: python benchmarks/explorers.py
"""

from io import BytesIO
from itertools import cycle

from matplotlib.figure import Figure
from timing import race

import lecturekit as lk
from lecturekit.plot.style import styled


def slide(name: str, explorer: lk.explore.Explorer, control: str, values: list[float]) -> None:
    positions = cycle(values)

    def step() -> None:
        explorer.controls[control].value = next(positions)

    def redraw() -> None:
        with styled():
            figure = Figure(explorer.figure.get_size_inches(), explorer.figure.dpi)
            explorer.draw(figure)(**explorer.values)
            figure.savefig(BytesIO(), format="png")

    race(name, step, redraw, rounds=20, target=10)


if __name__ == "__main__":
    electric = lk.ols("demand ~ usage", lk.load("electric"))
    cars = lk.ols("city_distance ~ engine_size + curb_weight + fuel", lk.load("cars"))
    print(f"{'':52}{'one step':>12}{'new figure':>13}")
    for data, fit, by in [("electric", electric, "usage"), ("cars", cars, "curb_weight")]:
        slide(f"lambda, {data}", lk.explore.boxcox(fit), "power", [-1, -0.5, 0, 0.5, 1])
        slide(f"weights, {data}", lk.explore.weights(fit, by), "k", [0.5, 1, 1.5, 2, 0])
