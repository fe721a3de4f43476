"""Run in a lesson's own kernel: each solution is tried where a student would paste it."""

import json
import os
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from IPython.display import display

from ..errors import LecturekitError
from ..exercises import keyfile
from ..exercises.check import KEYS
from ..exercises.key import Key
from ..exercises.lookup import table_for
from ..explore.frame import packed
from ..stills import TRIALS

WAITING: list[tuple[str, str, dict[str, Any]]] = []


def note(name: str, options: str, variables: dict[str, Any]) -> None:
    """Solutions wait for the end, since one that drew random numbers would change the lesson's."""
    WAITING.append((name, options, dict(variables)))


def report(folder: str) -> None:
    """For each exercise: its table of verdicts for a page, and what is wrong with it."""
    results = {}
    for name, options, variables in WAITING:
        table = None
        fault = ""
        try:
            if name in KEYS:  # the notebook sets its own
                table = table_for(KEYS[name], options)
            elif entry := keyfile.find(name, Path(folder)):
                table = table_for(key := keyfile.key_of(entry), options)
                fault = misfit(entry, key, variables)
        except LecturekitError as error:
            fault = str(error).replace(folder + os.sep, "").replace(keyfile.MEND, "Mend it there.")
        results[name] = {"table": as_text(table) if table else "", "fault": fault}
    display({TRIALS: results}, raw=True)


def misfit(entry: keyfile.KeyText, key: Key, variables: dict[str, Any]) -> str:
    where = f"{entry.path.parent.name}/{entry.path.name}"
    steps, answer = keyfile.split_solution(keyfile.code_in(entry.solution), entry.name)
    try:
        exec(steps, variables)
        status, _ = key.compare(eval(answer, variables))
    except Exception as error:
        return (
            f"The solution to {entry.name} fails here, with {type(error).__name__}: {error}. "
            f"Have the lesson make what it uses, or change it in {where}."
        )
    if status != "right":
        return (
            f"The solution to {entry.name}, worked here, is marked wrong. Its key uses other data "
            f"than the lesson. In {where}, make the code above the hint match the lesson's, and "
            "correct the numbers in the solution's text."
        )
    kits = keyfile.find(entry.name, None)
    if kits and (said := numbers_in(kits.solution)) and said == numbers_in(entry.solution):
        is_edited = (entry.given, entry.solution) != (kits.given, kits.solution)
        if is_edited and key.compare(keyfile.key_of(kits).right).status != "right":
            now = f", to {key.right:.4g}" if isinstance(key.right, float) else ""
            return f"The answer to {entry.name} has changed{now}. Reword its solution, in {where}."
    return ""


def numbers_in(solution: str) -> list[str]:
    return re.findall(r"\d[\d.]*\d", keyfile.CODE.sub("", solution))


def print_practice(faults: list[str], lessons: list[str]) -> None:
    from ..exercises.practice.choosing import problems_for_page
    from ..exercises.practice.revision import questions_for_page

    questions = [each | {"table": as_text(each["table"])} for each in questions_for_page(lessons)]
    print(json.dumps({"problems": as_text(problems_for_page(faults)), "questions": questions}))


def as_text(content: dict[str, Any]) -> str:
    """Packed, so that it is small, and no search of the page comes upon an answer."""
    return b64encode(packed(content, effort=9)).decode()
