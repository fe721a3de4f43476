"""Whether an assignment is marked fairly, for a whole class. A test and a benchmark use this."""

import re
from collections import Counter

from threadpoolctl import threadpool_limits

from lecturekit.assignment.receipt import flat
from lecturekit.grading.analyses import Analysis
from lecturekit.grading.following import follow
from tests.support.evidence import first_verdict

WITH_A_VERDICT = ["diagnostics", "capstone", "insulation"]
STYLES = [(0, None), (1, None), (0, ".3g"), (1, "least"), (1, ".4g")]


def computed_points(group):
    return sum(question.points for question in group.assignment.computed.values())


def scores(group, work, folder):
    for student in group.assignment.students:
        group.hand_in(work(student.id), f"../{folder}/{student.id}/{folder}.ipynb")
    return {s: float(row["so far"]) for s, row in group.grade(download=folder).items()}


def right_work(group):
    """For each route and rounding, the students who lose points."""
    short = {}
    for number, (route, style) in enumerate(STYLES):

        def work(student_id, route=route, style=style):
            return group.worked(student_id, False, **group.answers(student_id, route, style))

        found = scores(group, work, f"route{number}")
        short[route, style] = [s for s, score in found.items() if score != computed_points(group)]
    return short


def pasted(group, source, with_generator=False):
    """The most that anyone earns with a source's solutions, unchanged."""
    cells = {c.id: c.source for c in source.cells if c.id.endswith("_answer")}
    if with_generator:  # but for its last lines, which would replace the student's data
        generator = next(c.source for c in source.cells if c.id == "generator")
        preview = generator.replace("data, truth =", "_, truth =")
        cells["q1_answer"] = f"{preview}\n{cells['q1_answer']}"
    folder = f"pasted{len(list(group.home.glob('pasted*')))}"
    return max(scores(group, lambda s: group.worked(s, False, **cells), folder).values())


@threadpool_limits.wrap(1)
def mistakes(group, styles=(".10g", ".3g", ".2g")):
    """How many known mistakes were tried at each rounding, and what became of them."""
    counts = Counter()
    for student in group.assignment.students:
        hand, earlier = group.assignment.data_and_keys(student.id), {}
        for name, key in hand.keys.items():
            for values in key.mistakes.values():
                for style in styles:
                    given = [retyped(value, style) for value in values]
                    verdict, _ = follow(name, given, Analysis(earlier), hand, group.assignment)
                    rights = (
                        [retyped(v, ".3g") for v in right] for right in [key.right, *key.also]
                    )
                    if verdict.status != "right":
                        counts[style, "refused"] += 1
                    elif given in rights:
                        counts[style, "the right answer to three digits"] += 1
                    else:
                        counts[style, f"accepted in {name}"] += 1
            earlier[name] = key.right[0]
    return counts


def retyped(value, style):
    if isinstance(value, str | int):
        return value
    return [float(format(x, style)) for x in flat(value)]


def misled(group):
    """The share of the students whose first fit gives another verdict than the mended one."""
    chosen, differ = group.assignment.stored.variation.chosen, []
    for student in group.assignment.students:
        *_, verdicts = group.decisions(student.id).values()
        differ.append(
            first_verdict(group.name, group.assignment.data_and_keys(student.id).csv, chosen)
            not in verdicts
        )
    return sum(differ) / len(differ)


def undecided(group):
    """The decisions where the evidence allows anything but the key."""
    doubtful = []
    for student in group.assignment.students:
        keys = group.assignment.data_and_keys(student.id).keys
        for name, options in group.decisions(student.id).items():
            lettered = [group.letter(name, o) if re.match("[a-f]", str(o)) else o for o in options]
            if lettered != keys[name].right:
                doubtful.append((student.id, name))
    return doubtful
