"""Whatever is imported is declared, so that nothing rests on what another library brings along."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OURS = {"lecturekit", "tests", *(path.stem for path in (ROOT / "benchmarks").glob("*.py"))}


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    "folder, extras",
    [
        ("lecturekit", []),
        ("lecturekit/grading", ["grading"]),
        ("tests", ["grading", "test"]),
        ("benchmarks", ["grading", "test", "benchmarks"]),
    ],
)
def test_every_library_that_is_imported_is_declared(folder, extras):
    required = list(PROJECT["dependencies"])
    for extra in extras:
        required += PROJECT["optional-dependencies"][extra]
    declared = set(map(name_of, required))

    files = set((ROOT / folder).rglob("*.py"))
    if "grading" not in extras:
        files -= set((ROOT / "lecturekit" / "grading").rglob("*.py"))
    modules = {module for path in files for module in imported_in(path)}
    assert "numpy" in modules

    providers = packages_distributions()
    undeclared = {
        module
        for module in modules - OURS - sys.stdlib_module_names
        if not declared & set(map(name_of, providers.get(module, [module])))
    }
    assert not undeclared
