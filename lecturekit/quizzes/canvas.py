"""A quiz as a QTI 1.2 package for Canvas, with a group for each question that picks one version."""

from base64 import b64decode
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..errors import LecturekitError
from ..exercises.bank.version import Version
from .uploads import XML, identifier, margin

DECIMALS = 4  # to which Canvas rounds what a student types, before it is marked


def canvas_zip(title: str, questions: list[list[Version]]) -> bytes:
    quiz = identifier(title, questions)
    pictures: dict[str, str] = {}
    # The manifest is last, since it lists the pictures that the questions turn out to have.
    paths = {
        "canvas_questions.xml.j2": f"{quiz}/{quiz}.xml",
        "canvas_settings.xml.j2": f"{quiz}/assessment_meta.xml",
        "canvas_manifest.xml.j2": "imsmanifest.xml",
    }
    package = BytesIO()
    with ZipFile(package, "w") as archive:  # a bare ZipInfo has no date, so the bytes repeat
        for template, path in paths.items():
            xml = XML.get_template(template).render(
                title=title, quiz=quiz, questions=questions, pictures=pictures
            )
            archive.writestr(ZipInfo(path), xml, ZIP_DEFLATED)
        for name, picture in pictures.items():
            archive.writestr(ZipInfo(f"figures/{name}"), b64decode(picture))
    return package.getvalue()


def accepted(version: Version) -> tuple[float, float]:
    """The range within the tolerance, stretched to wherever Canvas's rounding takes its ends."""
    room = margin(version.right, version.tolerance)
    low, high = version.right - room, version.right + room
    low, high = min(low, round(low, DECIMALS)), max(high, round(high, DECIMALS))
    for wrong in [0, *version.feedback]:
        if wrong != version.right and low <= round(wrong, DECIMALS) <= high:
            raise LecturekitError(
                f"{version.source.path}: Canvas keeps {DECIMALS} decimals, so it can't tell the "
                f"answer {version.right:.3g} from {wrong:.3g}. Ask for it in smaller units."
            )
    return low, high


def explained(version: Version) -> str:
    """Canvas marks as right any number that it is given, so the mistakes follow the solution."""
    mistakes = {} if version.options else version.feedback
    notes = (f"**If you got {value:g}:** {said}" for value, said in mistakes.items())
    return "\n\n".join([version.solution, *notes])


XML.globals |= {"accepted": accepted, "explained": explained}
