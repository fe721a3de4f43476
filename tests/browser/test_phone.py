"""Exported pages and decks under a finger, and in the dark."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.driver import opened

UPRIGHT, ON_ITS_SIDE = {"width": 390, "height": 844}, {"width": 844, "height": 390}
SLIDE = ".lk-slide:not([inert])"
# The height on the screen of the smallest words in an explorer's picture.
SMALLEST = """({stage: {picture, plan}}) => {
  const zoom = picture.canvas.getBoundingClientRect().width / picture.extent[2];
  const sizes = plan.backdrop.filter(mark => mark.text).map(mark => mark.size);
  return zoom * Math.min(...picture.views.map(view => view.pen)) * Math.min(...sizes);
}"""
# Where a row's point is on the screen.
SPOT = """({stage}, name) => {
  const spot = stage.picture.named().find(({row}) => stage.nameOf(row).startsWith(name + '\\n'));
  const view = stage.picture.viewOf(spot.panel), box = stage.picture.canvas.getBoundingClientRect();
  return [box.x + view.x(spot.x), box.y + view.y(spot.y)];
}"""
DASHED_RINGS = """({stage: {picture}}) => {
  const canvas = picture.canvas.getContext('2d'), found = new Set();
  canvas.arc = (x, y) => canvas.getLineDash().length && found.add(`${x} ${y}`);
  picture.draw();
  delete canvas.arc;
  picture.draw();
  return found.size / picture.views.length;
}"""


def on_a_phone(browser, path):
    page = opened(browser, path, viewport=UPRIGHT, has_touch=True, is_mobile=True)
    page.wait_for_selector(".lk-stage canvas", state="attached")
    yield page
    page.context.close()


@pytest.fixture(scope="module")
def lesson(browser, pages):
    yield from on_a_phone(browser, next(path for path in pages if "weighted" in path.name))


@pytest.fixture(scope="module")
def deck(browser, pages):
    yield from on_a_phone(browser, pages[0].with_name("02_diagnostics.slides.html"))


def stroke(target, across, down, start=(0.5, 0.5)):
    """Move a finger, from these shares of the target's box. Returns how far the page scrolled."""
    scrolled = target.evaluate("e => (e.scrollIntoView({block: 'center'}), scrollY)")
    box, touch = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    x, y = box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"]
    for k, share in enumerate([0, 0.25, 0.5, 1, 1]):
        points = [{"x": x + share * across, "y": y + share * down}]
        event = {"type": "touchMove" if k else "touchStart", "touchPoints": points}
        touch.send("Input.dispatchTouchEvent", event)
    target.page.wait_for_timeout(100)  # or the page would coast on
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return target.page.evaluate("scrollY") - scrolled


def settings(page):
    return page.locator(".lk-stage:visible").evaluate("e => e.stage.at")


def go_to_the_slide_with(deck, selector):
    footer = deck.locator(".lk-slide", has=deck.locator(selector)).first.locator("footer")
    number = footer.text_content()
    deck.evaluate("number => location.hash = parseInt(number) + '.99'", number)
    expect(deck.locator(SLIDE).locator("footer")).to_have_text(number)


def test_a_scroll_over_an_explorer_only_scrolls(lesson):
    before = settings(lesson)
    for target in [lesson.locator(".lk-grip"), lesson.get_by_role("slider").first]:
        assert stroke(target, 10, -100, start=(0.8, 0.5)) > 50
        assert settings(lesson) == before
    stroke(lesson.locator(".lk-grip"), 100, 10)
    assert settings(lesson) != before


def test_a_tap_rings_its_own_point_or_says_which_can_be_chosen(lesson):
    stage = lesson.locator(".lk-stage")
    stage.get_by_role("button", name="Reset").tap()
    stage.evaluate("e => e.scrollIntoView()")
    offered = stage.evaluate("({stage}) => stage.picture.pick.rows.map(k => stage.nameOf(k))")
    assert stage.evaluate(DASHED_RINGS) == 2 * len(offered)  # among the data, and the residuals
    for name in [each.splitlines()[0] for each in offered]:
        lesson.touchscreen.tap(*stage.evaluate(SPOT, name))
        expect(stage).to_contain_text(f"The ringed point, {name},")
        expect(stage).not_to_contain_text("dashed ring")
    lesson.touchscreen.tap(*stage.evaluate(SPOT, offered[0].splitlines()[0]))
    before = settings(lesson)
    lesson.touchscreen.tap(*stage.evaluate(SPOT, "row 33"))
    expect(stage.locator(".lk-tip")).to_contain_text("row 33")
    expect(stage.locator(".lk-tip")).to_contain_text("dashed ring")
    assert settings(lesson) == before


@pytest.mark.parametrize("screen", [ON_ITS_SIDE, UPRIGHT], ids=["on its side", "upright"])
def test_a_deck_has_words_to_read_and_buttons_to_hit(deck, screen):
    deck.set_viewport_size(screen)
    go_to_the_slide_with(deck, ".lk-stage")
    deck.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert deck.locator(SLIDE).locator(".lk-stage").evaluate(SMALLEST) > 9.8
    boxes = [button.bounding_box() for button in deck.locator("button:visible").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    expect(deck.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)


def test_a_swipe_turns_the_slide_unless_it_moves_something_else(deck):
    deck.set_viewport_size(UPRIGHT)
    go_to_the_slide_with(deck, "img")
    here = deck.url
    stroke(deck.locator(SLIDE).locator("img"), -120, 0, start=(0.3, 0.5))  # wider than the screen
    assert deck.url == here
    go_to_the_slide_with(deck, ".lk-stage")
    here, grip = deck.url, deck.locator(SLIDE).locator(".lk-grip")
    for target, move in [
        (grip, (0, -100, (5 / 21, 2 / 3))),  # straight up, from the large point
        (grip, (120, 0)),
        (deck.locator(SLIDE).get_by_role("slider").first, (-80, 0)),
    ]:
        before = settings(deck)
        stroke(target, *move)
        assert settings(deck) != before and deck.url == here
    stroke(deck.locator(SLIDE).locator(".lk-sentence"), -120, 0)
    assert deck.url != here
    stroke(deck.locator(SLIDE).get_by_role("heading"), 120, 0)
    assert deck.url == here


def test_in_the_dark_nothing_is_a_white_slab(lesson, deck):
    def assert_dark_with_light_ink(part):
        greys = np.asarray(Image.open(BytesIO(part.screenshot())).convert("L"))
        assert np.median(greys) < 40 and greys.max() > 180

    for page in [lesson, deck]:
        page.emulate_media(color_scheme="dark")
        page.wait_for_selector(".lk-dark", state="attached")
    assert_dark_with_light_ink(lesson.locator("canvas"))
    go_to_the_slide_with(deck, "img")
    assert_dark_with_light_ink(deck.locator(SLIDE).locator("img"))
