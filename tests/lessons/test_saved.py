"""A lesson as it is saved, which is how a student first sees it. nbval reruns it."""

import re

from lecturekit.course.cells import SHOW, prose_of, tags
from lecturekit.stills import WIDGET


def test_it_is_small_and_fully_compared(path):
    assert path.stat().st_size < 1_000_000
    assert "nbval" not in path.read_text("utf-8").lower()  # its markers excuse a cell


def test_it_was_run_cleanly_from_the_top(cells):
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"


def test_its_explorers_are_saved_as_stills(cells):
    shown = [cell.outputs[-1].data for cell in cells if "\nlk.explore." in "\n" + cell.source]
    assert shown and all("image/png" in data and WIDGET not in data for data in shown)


def on_slides(cells):
    return [cell for cell in cells if cell.metadata.slideshow.slide_type != "skip"]


def test_its_slides_are_whole_cells_under_headings(cells):
    assert cells[0].metadata.slideshow.slide_type == "slide"
    assert not any("off-slide" in cell.source for cell in cells)
    for cell in on_slides(cells):
        assert "answer" not in cell.metadata.get("tags", [])
        is_titled = prose_of(cell).startswith("#")
        assert is_titled == (cell.metadata.slideshow.slide_type == "slide"), cell.source


def slides_of(cells):
    """The source of each slide's cells, joined."""
    slides = []
    for cell in on_slides(cells):
        if cell.metadata.slideshow.slide_type == "slide":
            slides.append("")
        slides[-1] += cell.source + "\n"
    return slides


def test_no_slide_shows_console_text_or_a_name_from_the_code(cells):
    for cell in (cell for cell in on_slides(cells) if cell.cell_type == "code"):
        shown = [output.data for output in cell.outputs if "data" in output]
        assert shown and all(data.keys() & {"image/png", "text/html"} for data in shown), (
            cell.source
        )
        heads = re.findall(
            r"(?s)<thead>.*?</thead>", "".join(d.get("text/html", "") for d in shown)
        )
        assert not re.search(r"<th[^>]*>(\w+_\w+|se|sd|sigma)\*?<", "".join(heads)), cell.source


def test_each_explorer_has_a_vote_whose_answer_stands_with_its_question_and_its_picture(cells):
    slides = slides_of(cells)
    votes = [cell for cell in cells if cell.source.startswith("**Predict first.**")]
    explorers = [cell for cell in cells if cell.source.startswith("lk.explore.")]
    answers = [slide for slide in slides if re.search(r"[Tt]he answer is \*\*[A-D]\*\*", slide)]
    assert explorers
    for vote, explorer, slide in zip(votes, explorers, answers, strict=True):
        assert cells.index(vote) < cells.index(explorer)
        options = re.findall(r"(?m)^- \*\*([A-D])\.\*\*", vote.source)
        assert len(options) >= 2 and re.search(r"answer is \*\*(\w)", slide)[1] in options
        shown = {tag for tag, _ in SHOW.findall(slide)}
        assert shown & set(tags(vote)), slide
        # The explorer for the reader's own file needs Python, so a figure stands in for it.
        assert shown & set(tags(explorer)) or "your_data" in explorer.source, slide


def test_the_teaching_notes_have_its_slides_numbers(path, cells):
    notes = (path.parents[1] / "docs" / "teaching-notes.md").read_text("utf-8")
    lesson = int(path.name[:2])
    slides = slides_of(cells)
    own = " ".join(notes.split(f"### {lesson}. ")[1].split("###")[0].split())
    assert f"({len(slides)} slides" in own
    explorers = [str(k) for k, text in enumerate(slides, 1) if "\nlk.explore." in text]
    assert re.findall(r"\d+", re.search(r"Explorer \((.*?)\)", own)[1]) == explorers
    for k, text in enumerate(slides, 1):
        if exercise := re.match(r"### (Exercise [\d.]+)", text):
            assert f"{exercise[1]} (slide {k})" in own
    for plan in re.findall(rf"(?m)^\|[^|]*\| \d+ \| {lesson} \| ([\d–, ]+) \|", notes):
        assert max(map(int, re.findall(r"\d+", plan))) <= len(slides)
