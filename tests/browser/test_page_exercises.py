"""Exercises, progress and practice on the exported pages, which have no Python."""

from numbers import Real

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from lecturekit.exercises import keyfile
from lecturekit.exercises.log import VERDICTS
from lecturekit.exercises.practice.choosing import problem_for
from tests.support.driver import opened
from tests.support.sitting import BANK, versions

# Each answer is put in the form's own fields, and the form is sent.
VERDICTS_ON = """(form, answers) => answers.map(answer => {
  for (const input of form.querySelectorAll('input'))
    if (input.type === 'text') input.value = answer;
    else input.checked = answer.includes(input.value);
  localStorage.clear();
  form.requestSubmit();
  return form.querySelector('[role=status]').textContent.trim();
})"""


def in_python(key, typed):
    status, message = key.judge(typed)
    return VERDICTS[status][0] if status == "blank" else f"{VERDICTS[status][0]} {message}".strip()


def form_for(page, name):
    form = page.locator(f'form[data-name="{name}"]')
    form.get_by_role("button").wait_for()
    return form


@pytest.fixture(scope="module")
def forms(browser, pages):
    """Every exercise whose answer is one number or a choice, with its key."""
    found = {}
    for path in (path for path in pages if path.name[:2].isdigit()):
        page = opened(browser, path)
        for name, entry in keyfile.of_lesson(path.name[:2], None).items():
            if isinstance((key := keyfile.key_of(entry)).right, Real | str):
                found[name] = form_for(page, name), key
    return found


def test_the_solution_passes_the_blank_does_not_and_each_mistake_is_named(forms):
    assert len(forms) >= 51
    for name, (form, key) in forms.items():
        answers = [str(answer) for answer in [key.right, "", *key.mistakes.values()]]
        named = [f"Not yet. {message}" for message in key.mistakes]
        expected = ["Right.", "Not answered yet.", *named]
        for answer, said, wanted in zip(
            answers, form.evaluate(VERDICTS_ON, answers), expected, strict=True
        ):
            # Where one option is right, the page doesn't let two be chosen.
            is_possible = len(answer) < 2 or not form.locator("[type=radio]").count()
            assert said == wanted or not is_possible, name


def typed_near(values):
    """As people type numbers: near one that matters, rounded somehow, in any notation."""
    nudges = st.sampled_from([0, 0, 1e-4, 1e-3, 3e-3, 0.03, 1]).flatmap(lambda d: st.floats(-d, d))
    value = st.builds(lambda x, nudge: x * (1 + nudge), st.sampled_from(values), nudges)
    ways = [
        lambda x, digits: f"{x:.{digits}g}",
        lambda x, digits: f"{x:.{digits - 1}f}",
        lambda x, digits: f" {x:+.{digits - 1}E} ",
        lambda x, digits: f"{x:.{digits}f}".replace("-", "−").replace("0.", "."),
        lambda x, digits: f"{x:.{digits}f}".replace(".", ","),
        lambda x, digits: f"{100 * x:.{digits}g}%",
        lambda x, digits: f"{x:.{digits}g} %",
        lambda x, digits: f"{round(x * 10**digits)}/{10**digits}",
    ]
    number = st.builds(
        lambda way, *rest: way(*rest), st.sampled_from(ways), value, st.integers(1, 7)
    )
    return st.one_of(number, number, number, st.text("0123456789.,-/%e xé", max_size=6))


@settings(max_examples=150)
@given(st.data())
def test_the_page_and_python_agree_on_typed_answers(forms, data):
    numeric = [name for name, (_, key) in forms.items() if isinstance(key.right, Real)]
    form, key = forms[data.draw(st.sampled_from(numeric))]
    known = [float(value) for value in [key.right, *key.also, *key.mistakes.values()]]
    answers = data.draw(st.lists(typed_near(known), min_size=30, max_size=30))
    assert form.evaluate(VERDICTS_ON, answers) == [in_python(key, typed) for typed in answers]


def test_progress_is_kept_from_page_to_page(browser, pages):
    page = opened(browser, pages[9])
    form = form_for(page, "9.1")
    form.get_by_label("Your answer").fill("14")
    form.get_by_role("button", name="Check").click()
    expect(form).to_contain_text("That is the plain mean")
    expect(page.get_by_text("The answer is 11")).to_be_hidden()
    page.locator('summary[data-name="9.1"]', has_text="Solution").click()
    expect(page.get_by_text("The answer is 11")).to_be_visible()
    form.get_by_label("Your answer").fill("11")
    form.get_by_label("Your answer").press("Enter")
    expect(form).to_contain_text("solved after seeing the solution")
    page.get_by_role("link", name="Contents").first.click()
    expect(page.locator('[data-standing="9.1"]')).to_have_text("(✓)")
    page.get_by_role("link", name="exercise 9.3").click()
    expect(form_for(page, "9.3")).to_be_in_viewport()


@pytest.mark.parametrize(
    "spoil",
    [
        "for (const name of Object.keys(localStorage)) localStorage[name] = '[null, {'",
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('refused') }})",
    ],
)
def test_storage_that_is_damaged_or_refused_stops_no_check(browser, pages, spoil):
    page = opened(browser, pages[9])
    form = form_for(page, "9.1")
    assert form.evaluate(VERDICTS_ON, ["14"])[0].startswith("Not yet.")
    page.evaluate(f"() => {{ {spoil} }}")
    form.get_by_label("Your answer").fill("11")
    form.get_by_label("Your answer").press("Enter")
    expect(form).to_contain_text("Right.")


def test_the_practice_page_has_the_banks_questions_and_names_their_mistakes(browser, pages):
    page = opened(browser, pages[0].with_name("practice.html"))
    assert page.locator(".questions form").count() == len(BANK)
    page.locator("summary", has_text="7. Straightening").click()
    (version,) = versions("07_ceiling", [list(b"07_ceiling")])
    slip, said = next(iter(version.feedback.items()))
    answers = [f"{version.right:.3g}", f"{slip:.3g}"]
    assert form_for(page, "07_ceiling").evaluate(VERDICTS_ON, answers) == [
        "Right.",
        f"Not yet. {said}",
    ]


def test_the_practice_page_says_what_python_says_and_repeats_nothing_soon(browser, pages):
    page, seen = opened(browser, pages[0].with_name("practice.html")), set()
    desk = page.locator(".lk-practice")
    for _ in range(15):
        problem = problem_for(int(desk.locator("b").first.inner_text().strip("Problem. ")))
        seen.add(problem.seed)
        for question in problem.questions:
            desk.get_by_role("button", name=question.none).click()
        replies = "".join(problem.reply(k, ()).html for k in range(len(problem.questions)))
        text = page.evaluate(
            "html => new DOMParser().parseFromString(html, 'text/html').body.textContent", replies
        )
        expect(desk).to_contain_text(text)
        desk.get_by_role("button", name="Another problem").click()
    assert len(seen) == 15
