"""The case-study data, with the words and units that go on their axes."""

from importlib.resources import files

import pandas as pd

from ..errors import check_choice

LABELS = {
    "cars": {
        "n_cylinders": "cylinders",
        "engine_size": "engine size (L)",
        "curb_weight": "curb weight (kg)",
        "horsepower": "power (hp)",
        "city_distance": "city distance (km/L)",
        "highway_distance": "highway distance (km/L)",
    },
    "electric": {"usage": "monthly usage (kWh)", "demand": "peak-hour demand (kW)"},
    "windmill": {"wind_speed": "wind speed (mph)", "dc_output": "DC output"},
    "birthweight": {
        "weeks": "gestational age (weeks)",
        "n_births": "births",
        "mean_weight": "mean birth weight (kg)",
        "sd_weight": "SD of birth weight (kg)",
    },
    "co2": {"co2": "CO₂ (ppm)"},
    "nile": {"flow": "annual flow (10⁸ m³)"},
    "engel": {"income": "annual income (francs)", "food": "spending on food (francs)"},
    "crime": {
        "poverty": "below the poverty line (%)",
        "urban": "in urban areas (%)",
        "hs_grad": "finished high school (%)",
        "murder": "murders per 100,000",
    },
    "prestige": {
        "education": "education (years)",
        "income": "income (dollars)",
        "women": "women (%)",
        "type": "type of work",
    },
    "stars": {"temperature": "log₁₀ temperature", "light": "log₁₀ light"},
    "heating": {"temperature": "outside temperature (°C)", "gas": "weekly gas (1,000 ft³)"},
    "wool": {
        "length": "length (mm)",
        "amplitude": "amplitude (mm)",
        "load": "load (g)",
        "cycles": "life (cycles)",
    },
    "visits": {
        "coinsurance": "share of the bill paid (%)",
        "illness": "chronic disease score",
        "visits": "visits to a doctor in a year",
    },
}


def load(name: str) -> pd.DataFrame:
    """A fresh copy of one of the course's tables, such as "cars"; data/README.md lists them.

    Plots take their axis labels from the table's ``attrs["labels"]``.

    Parameters
    ----------
    name : str
        A name that is wrong gets the list of all.

    Returns
    -------
    DataFrame
        A copy of your own.

    References
    ----------
    data/README.md describes and credits each table.

    Examples
    --------
    >>> lk.load("windmill").shape
    (25, 2)
    """
    check_choice("data set", name, LABELS)
    with (files("lecturekit.data") / f"{name}.csv").open("rb") as file:
        data = pd.read_csv(file, encoding="utf-8")
    data.attrs["labels"] = dict(LABELS[name])
    return data
