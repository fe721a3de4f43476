"""How large a file may be. A million rows of ten numbers is about the most."""

from ..errors import LecturekitError

MAX_BYTES = 100_000_000
MAX_UNPACKED = 200_000_000  # a workbook is a zip file, and a small one can unpack to a huge one
MAX_CELLS = 12_000_000
MAX_COLUMNS = 2_000


def check_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise LecturekitError(
            f"The file has more than {limit:,} {unit}, which is the limit. "
            "Save just the rows and columns that you need, as CSV."
        )
