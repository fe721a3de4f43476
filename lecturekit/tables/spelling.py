"""How numbers and missing values are written."""

import re
from collections.abc import Iterable

MISSING = ["", "NA", "<NA>", "#N/A"]
# In a column of labels these could be real levels, such as a treatment called None.
MISSING_NUMBER = [*MISSING, "NaN", "nan", "N/A", "n/a", "NULL", "null", "None", "."]

# The two marks take the places of DECIMAL and THOUSANDS.
ANY_NUMBER = r"""(?x)
    (?! \d{16,} $ )                                         # a long ID, which a float would round
    (?: [-+−]? (?: [$€£¥] \s? )? | [$€£¥] \s? [-+−] )  # a sign and a currency, in either order
    (?: (?: [0-9]+ | [1-9] [0-9]{0,2} (?: [THOUSANDS\ '’\u00a0\u202f] [0-9]{3} )+ )  # 1234, 1 234
        (?: [DECIMAL] [0-9]* )?                             # and then any decimals
      | [DECIMAL] [0-9]+ )                                  # or decimals alone, as in .5
    (?: [eE] (?: - [0-9]+ | \+? [0-2]? [0-9]{1,2} ) )?      # up to e299, as a float ends at e308
    (?: \s? [%$€£¥] )?                                      # a unit
    """
# By the decimal mark.
NUMBER = {
    ".": re.compile(ANY_NUMBER.replace("DECIMAL", ".").replace("THOUSANDS", ",")),
    ",": re.compile(ANY_NUMBER.replace("DECIMAL", ",").replace("THOUSANDS", ".")),
}
UNDECIDED = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")  # 1,234: a thousand and more, or one?
FLAGGED = re.compile(
    r"""(?x)
      (?P<before> [<>≤≥~≈*] =? | ca?\. ) \ ? [-−]? [\d.,]+  # a flag and a number: <0.5, ca. 40
    | [-+−$€£¥]* [\d.,]* \d (?: \ ?[%$€£¥] )? \s*           # or a number, with any unit, and then
      (?P<after> [^-−\d\s.,%$€£¥] \D{0,11}                  # a few letters or signs: 7.1 b
        | [(\[] \d [)\]] )                                  # or a footnote: 7.1[2]
    """
)
# A number's shape has 1 for each digit but 0, so 4.096,5 and 7.023,8 both have the shape 1.011,1.
# Many numbers come to a few shapes, which are quick to check.
SHAPES = bytes.maketrans(b"23456789", b"11111111")


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.strip()) for pattern in NUMBER.values())


def looks_numeric(cell: str) -> bool:
    return is_number(cell) or bool(FLAGGED.fullmatch(cell))


def holds_numbers(cells: Iterable[str]) -> bool:
    """Whether at least half of the distinct values are numbers, with or without a flag."""
    values = set(cells).difference(MISSING_NUMBER)
    numbers = list(filter(looks_numeric, values))
    return any(map(is_number, numbers)) and 2 * len(numbers) >= len(values)
