"""A course's own version of the questions: what is asked, and the order of the options."""

import re
from copy import deepcopy
from string import ascii_lowercase

from ..assignment.data_file import digest
from ..assignment.variants import Variants
from ..errors import LecturekitError, check_choice, listing
from .records import Json, Variation
from .source import Question, is_code, questions, tags

OPTION = re.compile(r"(?m)^- \*\*([a-f])\.\*\* (.*)$")
PLACE = re.compile(r"\{\{ *([A-Za-z_]\w*(?:\.\w+)?) *\}\}")
TEX = re.compile(r"(?s)\$+[^$]*\$+|\\begin\{.*?\\end\{")


def choose(source: Json, ask: Variants, seed: str, earlier: Variation | None) -> Variation:
    """By the seed, and never as in the source. What has been handed out stays as it was."""
    chosen, orders = {}, {}
    for name, listed in ask._options.items():
        first, *others = listed
        drawn = min(others, key=lambda option: digest(seed, name, option))
        chosen[name] = earlier.chosen.get(name, first) if earlier else drawn
    for question in questions(source).values():
        if not (letters := option_letters(question)):
            continue
        order = "".join(sorted(letters, key=lambda letter: digest(seed, question.name, letter)))
        if order == letters:
            order = order[1:] + order[0]
        if earlier:  # any option that is new goes last
            had = earlier.orders.get(question.name, "")
            order = "".join(dict.fromkeys(letter for letter in had + letters if letter in letters))
        orders[question.name] = order
    if earlier and (gone := {*earlier.chosen, *earlier.orders} - {*chosen, *orders}):
        raise LecturekitError(
            f"The hand-out that is out varies {listing(sorted(gone))}, and this source doesn't, so "
            "its questions would change. Put that name back in lk.vary, or that question's tag "
            "`shuffle`. To set other questions, give the notebook a new name."
        )
    return Variation(chosen, orders)


def option_letters(question: Question) -> str:
    cells = [cell for cell in question.cells if "shuffle" in tags(cell)]
    letters = "".join(letter for cell in cells for letter, _ in OPTION.findall(cell["source"]))
    if cells and not (len(cells) == 1 and len(letters) > 1 and ascii_lowercase.startswith(letters)):
        raise LecturekitError(
            f"To be shuffled, the options of {question.name} must be in one cell, a line each: "
            "- **a.** …, - **b.** …, and so on."
        )
    return letters


def worded(source: Json, ask: Variants, variation: Variation) -> Json:
    """The source with its options in order, and each {{place}} in its text filled in."""
    source = deepcopy(source)
    places = {name: str(option) for name, option in variation.chosen.items()}
    for name, listed in ask._options.items():
        if isinstance(listed, dict) and variation.chosen[name] in listed:
            places[f"{name}.words"] = listed[variation.chosen[name]]
    for name, order in variation.orders.items():
        places |= {f"{name}.{letter}": in_handout(letter, order) for letter in order}
        (cell,) = (cell for cell in questions(source)[name].cells if "shuffle" in tags(cell))
        cell["source"] = shuffled(cell["source"], order)

    for cell in source["cells"]:
        if places and not is_code(cell):
            for name in PLACE.findall(TEX.sub("", cell["source"])):  # TeX has {{x}} of its own
                check_choice("place in the text", name, places)
            cell["source"] = PLACE.sub(lambda found: places.get(found[1], found[0]), cell["source"])
    return source


def shuffled(text: str, order: str) -> str:
    options = dict(OPTION.findall(text))
    return OPTION.sub(lambda line: f"- **{line[1]}.** {options[in_source(line[1], order)]}", text)


def in_handout(letters: str, order: str) -> str:
    return "".join(sorted(letters.translate(str.maketrans(order, "".join(sorted(order))))))


def in_source(letters: str, order: str) -> str:
    return "".join(sorted(letters.translate(str.maketrans("".join(sorted(order)), order))))
