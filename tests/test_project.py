import doctest
import importlib
import pkgutil
import re
import tomllib
from pathlib import Path

import pytest

import lecturekit as lk
from lecturekit import cli

ROOT = Path(__file__).parents[1]
MODULES = [m.name for m in pkgutil.walk_packages(lk.__path__, "lecturekit.") if "__" not in m.name]


def test_conda_and_pip_name_the_same_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    text = (ROOT / "environment.yml").read_text("utf-8")
    text = re.sub("-(base|core)>", ">", text)  # conda's builds without Qt and pandoc
    assert set(re.findall(r"- (\S+>=\S+)", text)) == {
        "python" + project["requires-python"],
        *project["dependencies"],
        *project["optional-dependencies"]["grading"],
        *project["optional-dependencies"]["test"][1:],  # the first stands for the line above
    }


def test_the_changelog_and_the_command_give_the_packages_version(capsys):
    headings = re.findall(r"(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"))
    versions = [tuple(map(int, heading.split("."))) for heading in headings]
    assert headings[0] == lk.__version__ and versions == sorted(set(versions), reverse=True)
    with pytest.raises(SystemExit):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"lecturekit {lk.__version__}\n"


def test_the_examples_in_docstrings_run():
    results = [doctest.testmod(importlib.import_module(m), extraglobs={"lk": lk}) for m in MODULES]
    assert sum(r.attempted for r in results) > 30 and not any(r.failed for r in results)


@pytest.mark.parametrize(
    "name, shape",
    [
        ("cars", (203, 9)),
        ("electric", (53, 2)),
        ("windmill", (25, 2)),
        ("birthweight", (21, 4)),
        ("co2", (43, 2)),
        ("nile", (100, 2)),
        ("visits", (1495, 3)),
        ("engel", (235, 2)),
        ("crime", (51, 5)),
        ("prestige", (102, 6)),
        ("stars", (47, 2)),
        ("heating", (56, 3)),
        ("wool", (27, 4)),
    ],
)
def test_data_sets_load_and_are_credited(name, shape):
    assert lk.load(name).shape == shape
    assert f"## {name}.csv" in (ROOT / "data" / "README.md").read_text("utf-8")


def test_an_unknown_data_set_is_refused(refused):
    with refused("no data set called 'car'", "Did you mean 'cars'", "windmill"):
        lk.load("car")


def test_a_notebook_shows_a_refusal_without_our_insides():
    with pytest.raises(lk.LecturekitError) as caught:
        lk.load("car")
    assert caught.value._render_traceback_() == [
        'In the line: lk.load("car")',
        f"LecturekitError: {caught.value}",
    ]
