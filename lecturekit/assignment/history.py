"""Which cells an answer came from. A receipt lists them, so a later edit to one can be seen."""

import re
from hashlib import sha256
from symtable import SymbolTable, symtable
from typing import Any

from IPython import get_ipython

ASSIGNMENT = re.compile(r"(?m)^(?:def (\w+)|(\w[\w, ]*+)[-+*/]?=(?!=))")
CHANGE = re.compile(r"(?m)^(\w+)[.\[][^=(\n]*+=(?!=)")  # as in x[0] = 1
WRAPPER = re.compile(r"(?m)^(%%(time|capture)\b.*|%time +)")  # around code that is run as usual
VERSIONS: dict[str, list[str]] = {}  # for each cell's ID, the digests of what it has run as


def cell_digest(source: str) -> str:
    """Comments, spacing and the kind of quotes don't count: editors and formatters change them."""
    code = re.sub(r"#.*|\s", "", source).replace("'", '"')
    return sha256(code.encode(errors="replace")).hexdigest()[:6]


def cells_behind(running: str = "") -> list[str]:
    """The running cell, the cells that last set the names that it uses, and so on back."""
    if not (shell := get_ipython()):
        return []
    *earlier, last = shell.history_manager.input_hist_raw
    running = running or last
    _, needed = names(shell.transform_cell(running))
    found = []
    for source in reversed(earlier):
        sets, uses = names(shell.transform_cell(WRAPPER.sub("", source)))
        # Columns are added to the data in many a scratch cell, which may rightly be deleted.
        changes = (names_set(source) | set(CHANGE.findall(source))) - {"data"}
        if "my_data(" in source:  # the receipt names the data themselves
            needed -= sets
        elif (sets | changes) & needed:
            needed = (needed | uses) - sets
            found.append(cell_digest(source))
    return [*reversed(found), cell_digest(running)]


def names_set(code: str) -> set[str]:
    """At the start of a line. The grader goes by this, as it only reads the text."""
    return set(re.findall(r"\w+", " ".join(map("".join, ASSIGNMENT.findall(code)))))


def names(code: str) -> tuple[set[str], set[str]]:
    """The global names that code sets, other than by importing, and those that it uses."""

    def used(table: SymbolTable) -> set[str]:
        own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        return own.union(*map(used, table.get_children()))

    try:
        table = symtable(code, "cell", "exec")
    except (SyntaxError, ValueError):
        return set(), set()
    return {s.get_name() for s in table.get_symbols() if s.is_assigned()}, used(table)


def watch_cells() -> None:
    if (shell := get_ipython()) and remember not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", remember)


def remember(running: Any) -> None:
    if cell_id := getattr(running, "cell_id", None):  # not every editor says
        VERSIONS.setdefault(cell_id, []).append(cell_digest(running.raw_cell))


def has_changed(code: list[str]) -> bool:
    """Since a receipt listed these cells, one has been rewritten, or another has set the answer."""
    if not (shell := get_ipython()):
        return False
    latest = {digests[-1] for digests in VERSIONS.values()}
    rewritten = set().union(*VERSIONS.values()) - latest
    sources = {cell_digest(source): source for source in shell.history_manager.input_hist_raw}
    return bool(rewritten & set(code)) or cells_behind(sources[code[-1]])[-2:] != code[-2:]
