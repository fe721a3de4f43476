"""A formula in R's notation, read into a response and a list of terms."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import formulaic
from formulaic.errors import FormulaicError

from ..errors import LecturekitError
from . import advice
from .syntax import TOKEN, Expression, parse, quote

Term = tuple[Expression, ...]  # the variables multiplied in it; the intercept has none
RANDOM_EFFECT = re.compile(r"[~+] *\( *[\w.+ -]+\|\|? *[\w.:/]+ *\)")  # (1 | g) or (x | g)
POWERS = ("^", "**")
CROSSINGS = ("*", ":", "/")
COMPARISONS = {"<", ">", "<=", ">=", "==", "!=", "&", "|", "!"}


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    response: Expression
    terms: tuple[Term, ...]

    @property
    def intercept(self) -> bool:
        return () in self.terms

    @property
    def variables(self) -> list[Expression]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def predictors(self) -> list[str]:
        """The columns of the data that the right side uses."""
        return list(dict.fromkeys(name for v in self.variables for name in v.columns))

    def spelt_terms(self, forms: dict[str, str] | None = None) -> list[str]:
        """But for the intercept. `forms` gives some variables another, such as "log({})"."""
        forms = forms or {}
        return [
            ":".join(forms.get(v.text, "{}").format(spelt(v)) for v in term)
            for term in self.terms
            if term
        ]

    def right_side(self, forms: dict[str, str], more: list[str]) -> str:
        """With those forms, and more terms."""
        terms = self.spelt_terms(forms) + more
        return " + ".join(terms if self.intercept else ["0", *terms]) or "1"


def name_of(term: Term) -> str:
    """As a fit's tables have it."""
    return ":".join(variable.text for variable in term) or "Intercept"


def spelt(variable: Expression) -> str:
    """As a formula must spell it."""
    return quote(variable.text) if isinstance(variable.tree, ast.Name) else variable.text


@lru_cache(maxsize=256)
def read_formula(text: str, columns: tuple[str, ...]) -> Formula:
    """Read `text`, in which a dot stands for every one of `columns` not in the response."""
    tildes = [token for token in TOKEN.finditer(text) if token.group() == "~"]
    if len(tildes) != 1 or text.strip().startswith("~") or text.strip().endswith("~"):
        raise LecturekitError(
            f"{text!r} isn't a formula. Write the response, one ~ and the terms: 'y ~ x + g'."
        )
    if RANDOM_EFFECT.search(text):
        raise LecturekitError(advice.GROUPS)
    response = parse(text[: tildes[0].start()], columns)
    right = text[tildes[0].end() :]

    # formulaic expands the algebra of + - * : / ^, with each variable under a plain name.
    variables: dict[str, Expression] = {}

    def stand_in(source: str) -> str:
        variable = parse(source, columns)
        key = ast.dump(variable.tree)
        if key == ast.dump(response.tree):
            raise LecturekitError(f"{source} is on both sides of the ~. Remove it on the right.")
        variables.setdefault(key, variable)
        return f"v{list(variables).index(key)}"

    pieces = list(split(right))
    others = [quote(name) for name in columns if name not in response.columns]
    algebra = []
    for kind, piece in pieces:
        if piece == ".":
            algebra.append("(" + " + ".join(map(stand_in, others)) + ")" if others else "1")
        else:
            algebra.append(stand_in(piece) if kind == "variable" else piece)
    check_algebra(algebra, [piece for _, piece in pieces])

    found = list(variables.values())
    if "%in% (" in " ".join(algebra):
        raise LecturekitError("Write a %in% (b + c) as the interaction that it means, a:b:c.")
    # In R, b %in% a is b:a alone. formulaic would add the main effect of a.
    terms = expand(" ".join(algebra).replace("%in%", ":"), text)
    if not terms:
        raise LecturekitError(f"{text!r} leaves nothing to estimate. Add a term, or drop the 0.")
    for i, variable in enumerate(found):
        vanished = algebra.count(f"v{i}") == 1 and not any(i in term for term in terms)
        if vanished and ("variable", ".") not in pieces:  # removed, though never added
            raise arithmetic_error(f"- {variable.text}", f"I(x - {variable.text})")
    return Formula(text.strip(), response, tuple(tuple(found[i] for i in t) for t in terms))


def split(right: str) -> Iterator[tuple[str, str]]:
    """The right side as variables (a name, a call, a comparison in brackets) and signs."""
    tokens = list(TOKEN.finditer(right))
    words = [token.group() for token in tokens]
    depth = list(accumulate((word == "(") - (word == ")") for word in words))
    if depth[-1] != 0 or min(depth) < 0:
        raise LecturekitError(f"The brackets in {right.strip()!r} don't pair up. Check each one.")
    i = 0
    while i < len(tokens):
        end = i
        variable = tokens[i].lastgroup == "name"
        if variable and words[i + 1 : i + 2] == ["("]:
            end = depth.index(depth[i], i + 1)
        elif words[i] == "(":
            close = depth.index(depth[i] - 1, i)
            if any(words[j] in COMPARISONS and depth[j] == depth[i] for j in range(i, close)):
                end = close
                variable = True
        piece = right[tokens[i].start() : tokens[end].end()]
        yield ("variable", piece) if variable else ("sign", piece.replace("−", "-"))
        i = end + 1


def check_algebra(algebra: Sequence[str], typed: Sequence[str]) -> None:
    """Refuse arithmetic outside I(), which the algebra of terms would silently ignore."""
    words = ["+", *algebra, "+"]  # so that every word has one before it and one after it
    depth = 0
    opened: list[int] = []  # where the brackets start, for as long as a power could follow them
    for i, word in enumerate(algebra):
        before = words[i]
        after = words[i + 2]
        depth += (word == "(") - (word == ")")
        start = i - 1  # of the words that a refusal quotes
        if word == "(":
            opened.append(i)
        if word in POWERS:
            if before == ")":
                start = opened[-1]
            # (a + b)^2 has a meaning. A power of one term is just that term.
            wrong = not after.isdigit() or not re.search(r"[+*/]", "".join(algebra[start:i]))
            if not wrong and not 0 < int(after) <= 5:
                raise LecturekitError("Interactions go up to ^5. Write out the terms you want.")
        elif word in CROSSINGS:
            follows_a_number = is_number(before) and words[i - 1] not in POWERS
            wrong = before == after or follows_a_number or is_number(after)
        elif is_number(word):
            intercept = word in ("0", "1") and depth == 0 and {before, after} <= {"+", "-"}
            # A number beside a power or a crossing is judged with that sign.
            wrong = not (intercept or before in POWERS or after in CROSSINGS)
            start = i - 2
        else:  # a variable's stand-in, or a dot's bracket of them, or some other sign
            wrong = word not in ("+", "-", ")", "%in%") and not word.startswith(("v", "("))
        if before == ")":
            opened.pop()
        if wrong:
            end = i + 1
            if not is_number(word):  # quote what follows the sign too, which may be negative
                end += 2 if after == "-" else 1
            span = "".join(typed[max(start, 0) : end])
            raise arithmetic_error(span, f"I({span})")


def is_number(word: str) -> bool:
    return word.lstrip(".")[:1].isdigit()


def arithmetic_error(typed: str, mend: str) -> LecturekitError:
    return LecturekitError(
        f"{typed} isn't arithmetic on the right of a formula, where signs add, remove and cross "
        f"terms. For arithmetic, write {mend}."
    )


def expand(algebra: str, text: str) -> list[list[int]]:
    """The terms in R's order, each as the numbers of its variables."""
    try:
        terms = formulaic.Formula(algebra)
    except FormulaicError:
        raise LecturekitError(
            f"The terms of {text!r} can't be read. Join them with +, and put any name with "
            "spaces or signs in `backticks`."
        ) from None
    return [sorted(int(f.expr[1:]) for f in term.factors if f.expr != "1") for term in terms]
