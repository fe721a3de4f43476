"""A pack as a zip file. One that is read may come from anywhere, so it is held to limits."""

import zlib
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo, is_zipfile

from ..errors import LecturekitError
from ..exercises.folder import OUTLINE

MOST_BYTES = 200_000_000  # unpacked
MOST_FILES = 2000
STAMP = b"lecturekit pack"
ASK = "Ask for the file that `lecturekit pack` made, and leave it zipped."


def zipped(files: dict[str, bytes]) -> bytes:
    check_size("The course", [len(content) for content in files.values()])
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.comment = STAMP
        for name, content in sorted(files.items()):
            member = ZipInfo(name)  # with no date, so the same course makes the same file
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return packed.getvalue()


def is_ours(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return archive.comment == STAMP


def unzipped(path: Path) -> dict[str, bytes]:
    """The files beside and below course.toml, which is in a folder if the pack was zipped again."""
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "isn't there"
        raise LecturekitError(f"{path} {cause}. Name the pack's zip file, or zip its folder again.")
    try:
        with ZipFile(path) as archive:
            members = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
            check_size(str(path), [member.file_size for member in members.values()])
            for name in map(PureWindowsPath, members):  # which knows both kinds of slash
                if name.anchor or ".." in name.parts:
                    raise LecturekitError(f"{path} would write outside the folder: {name}. {ASK}")
            homes = [name.parent for name in members if name.name == OUTLINE]
            if not homes:
                raise LecturekitError(f"{path} has no {OUTLINE}, so it isn't a pack. {ASK}")
            home = min(homes, key=lambda folder: len(folder.parts))
            return {
                name.relative_to(home).as_posix(): archive.read(member)
                for name, member in members.items()
                if name.is_relative_to(home)
            }
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise LecturekitError(f"{path} can't be unzipped: {error}. Download it again.") from None


def check_size(what: str, sizes: list[int]) -> None:
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise LecturekitError(
            f"{what} has {len(sizes):,} files and {sum(sizes) / 1e6:,.0f} MB. A pack may hold "
            f"{MOST_FILES:,} and {MOST_BYTES // 10**6} MB, so large files must be passed on apart."
        )
