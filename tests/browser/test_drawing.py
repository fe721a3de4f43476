"""The drawing module beside Matplotlib. Python answers it directly, with no Jupyter between."""

from base64 import b64decode, b64encode
from io import BytesIO

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.lines import Line2D
from PIL import Image, ImageFilter
from playwright.sync_api import expect
from scipy import spatial

import lecturekit as lk
from lecturekit.explore.controls import slider
from lecturekit.explore.frame import Stage
from tests.support.every import EXPLORERS, line

WIDTH = 1296  # Matplotlib's own, at 144 dots to the inch
HOST = """async ([script, opening]) => {
  const bytes = (text) => Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0));
  const listeners = {};
  const model = {
    get: () => bytes(opening),
    on: (name, listener) => { listeners[name] = listener; },
    send: async (message) => listeners["msg:custom"]({}, [bytes(await python(message))]),
  };
  const module = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})));
  await module.default().render({model, el: document.querySelector("div")});
}"""
# Where the canvas is told to put each dot and each corner, when it draws again.
TRACED = """element => {
  const picture = element.stage.picture, canvas = picture.canvas.getContext("2d"), found = [];
  for (const name of ["arc", "moveTo", "lineTo"]) canvas[name] = (x, y) => found.push([x, y]);
  picture.draw();
  for (const name of ["arc", "moveTo", "lineTo"]) delete canvas[name];
  picture.draw();
  return found;
}"""


@pytest.fixture
def shown(browser):
    contexts = []

    def show(explorer, width=WIDTH, ink="#222", **options):
        def python(message):
            replies = []
            explorer.stage.send = lambda _, buffers: replies.extend(buffers)
            explorer.answer(None, message, None)
            return b64encode(replies[0]).decode()

        contexts.append(browser.new_context(viewport={"width": width, "height": 1500}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.expose_function("python", python)
        page.set_content(f'<style>{Stage._css}</style><body style="margin: 0; color: {ink}"><div>')
        page.evaluate(HOST, [str(Stage._esm), b64encode(explorer.stage.opening).decode()])
        return page

    yield show
    for context in contexts:
        context.close()


def settled(page):
    page.wait_for_function("""() => {
      const stage = document.querySelector(".lk-stage").stage;
      return stage.shown === stage.frames.get(String(stage.at)) && stage.told === String(stage.at)
        && !stage.isWaiting;
    }""")


def darkness(png):
    """Blurred a little, since no two programs shade an edge alike."""
    picture = Image.open(BytesIO(png)).convert("RGBA")
    white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return 255.0 - np.asarray(white.convert("RGB").filter(ImageFilter.GaussianBlur(3)))


def canvas_png(page):
    return b64decode(page.locator("canvas").evaluate("c => c.toDataURL()").partition(",")[2])


def on_screen(explorer, panel, x, y, page):
    """The page's pixel for a point of the data."""
    box = page.locator("canvas").bounding_box()
    across, up = explorer.figure.axes[panel].transData.transform((x, y)) * box["width"] / WIDTH
    return box["x"] + across, box["y"] + box["height"] - up


EVERY = EXPLORERS | {"your_data": lk.explore.your_data}


@pytest.mark.parametrize("name", EVERY)
def test_the_browser_draws_pythons_numbers_as_matplotlib_does(shown, name):
    explorer = EVERY[name]()
    page, before = shown(explorer), darkness(explorer.scene.png())
    opens_at_the_end = name in ("your_data", "interaction")
    page.locator("input, select").first.press("Home" if opens_at_the_end else "End")
    settled(page)
    assert explorer.values != explorer.opening
    assert page.locator(".lk-sentence").text_content() == explorer.sentence

    drawn = spatial.KDTree(page.locator(".lk-stage").evaluate(TRACED))
    artists = [a for moving in explorer.scene.moving for a in moving.findobj(Line2D) if a.axes]
    checked = 0
    for artist in artists:
        xy = artist.get_transform().transform(artist.get_path().vertices)  # with a step's corners
        xy = xy[[artist.axes.bbox.padded(1).contains(*point) for point in xy]].reshape(-1, 2)
        is_exact = artist.get_marker() in ("o", "None")
        if artist.get_visible() and artist in artist.axes.lines and len(xy):
            gaps = drawn.query(xy * [1, -1] + [0, explorer.figure.bbox.height])[0]
            assert gaps.max() < (0.5 if is_exact else 9), artist  # else a corner of its shape
            checked += len(xy)
    assert checked > 3

    ours, theirs = darkness(canvas_png(page)), darkness(explorer.scene.png())
    ours, theirs, before = (a[: min(len(ours), len(theirs))] for a in (ours, theirs, before))
    assert np.abs(ours - theirs).sum() < 0.2 * theirs.sum()
    moved = np.abs(theirs - before) > 20
    assert np.abs(ours - theirs)[moved].mean() < 0.25 * np.abs(ours - before)[moved].mean()


def test_pointing_names_a_row_and_lights_it_in_every_panel(shown, electric):
    explorer = lk.explore.boxcox(line)
    page = shown(explorer)
    before = darkness(canvas_png(page))
    page.mouse.move(*on_screen(explorer, 1, *electric.loc[49, ["usage", "demand"]], page))
    expect(page.locator(".lk-tip")).to_contain_text("row 49\ndemand = 14.94\nusage = 3560")
    down, across = np.nonzero(np.abs(darkness(canvas_png(page)) - before).max(axis=2) > 30)
    quarters = set(zip(down > len(before) / 2, across > WIDTH / 2, strict=True))
    assert quarters == {(False, True), (True, False), (True, True)}  # all but the profile


def test_the_keys_go_from_point_to_point_and_pick_one(shown, electric):
    explorer = lk.explore.weights(line)
    page, second = shown(explorer), electric["usage"].nsmallest(2).index[1]
    for key in ["ArrowRight", "ArrowRight", "ArrowDown"]:
        page.locator("canvas").press(key)
    expect(page.locator(".lk-tip")).to_contain_text(f"row {second}\n")
    expect(page.locator(".lk-tip")).to_contain_text("standardized ≈")
    page.keyboard.press("Enter")
    expect(page.locator(".lk-sentence")).to_contain_text(f"ringed point, row {second},")


@pytest.mark.parametrize("hand", ["mouse", "finger"])
def test_dragging_and_picking(shown, electric, hand):
    def drag(explorer, page, *stops):
        spots = [on_screen(explorer, 0, *stop, page) for stop in stops]
        if hand == "mouse":
            for k, spot in enumerate(spots):
                page.mouse.move(*spot, steps=5)
                if k == 0:
                    page.mouse.down()
            page.mouse.up()
        else:
            touch = page.context.new_cdp_session(page)
            for k, (x, y) in enumerate(spots):
                event = {
                    "type": "touchMove" if k else "touchStart",
                    "touchPoints": [{"x": x, "y": y}],
                }
                touch.send("Input.dispatchTouchEvent", event)
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for explorer, stops, words in [
        (lk.explore.influence(), [(5, 4.5), (9, 9), (18, 12)], "The large point has leverage 0.60"),
        (lk.explore.boxcox(line), [(1, -30), (0.5, -30), (-0.25, -30)], "At λ = −0.25"),
        (lk.explore.weights(line), [electric.loc[25, ["usage", "demand"]]], "point, row 25,"),
    ]:
        page = shown(explorer, has_touch=hand == "finger")
        drag(explorer, page, *stops)
        expect(page.locator(".lk-sentence")).to_contain_text(words)


def test_on_a_phone_the_panels_are_stacked_and_everything_keeps_its_place(shown):
    page = shown(lk.explore.error_laws(), width=360, device_scale_factor=3)
    box, picture = page.locator("canvas").bounding_box(), Image.open(BytesIO(canvas_png(page)))
    assert box["height"] > 2 * box["width"] and picture.width == 3 * box["width"]
    # The histogram of symmetric errors, and the normal density behind it, share their middle.
    r, g, b, a = np.asarray(picture, dtype=int)[: picture.height // 4].transpose(2, 0, 1)
    green, grey = (g - r > 100) & (a > 200), (r == b) & (a > 45) & (a < 56)
    assert np.median(np.nonzero(green)[1]) == pytest.approx(np.median(np.nonzero(grey)[1]), abs=25)


def test_on_a_dark_page_the_ink_is_light(shown):
    pixels = np.asarray(Image.open(BytesIO(canvas_png(shown(lk.explore.slope(line), ink="#eee")))))
    solid = pixels[pixels[..., 3] > 250][:, :3]
    assert pixels[0, 0, 3] == 0 and np.quantile(solid.max(axis=1), 0.05) > 140


def test_names_stay_text(shown):
    name = "<img src=x onerror=alert(1)> $a$"
    data = pd.DataFrame(
        {name: [1, 2, 3, 5, 8.0], "y": [2, 3, 5, 6, 11.0]}, index=[name + c for c in "abcde"]
    )
    page = shown(lk.explore.weights(lk.ols("y ~ .", data)))
    page.locator("canvas").press("ArrowRight")
    expect(page.locator(".lk-tip")).to_contain_text(f"row {name}a\ny = 2\n{name} = 1")
    expect(page.locator(".lk-sentence")).to_contain_text(name)
    assert page.evaluate(
        "name => document.querySelector('div').stage.plan.backdrop.some(m => m.text === name)", name
    )
    assert not page.locator("img").count()


@pytest.mark.parametrize("explore", [lk.explore.boxcox, lk.explore.weights])
def test_a_hundred_thousand_rows_send_few_marks_and_keep_their_outlier(shown, explore):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 100_000)
    data = pd.DataFrame({"x": x, "y": x + rng.gamma(20, 0.1, len(x))})
    data.loc[77_777] = [2, 12]
    explorer = explore(lk.ols("y ~ x", data))
    assert len(explorer.stage.opening) < 150_000
    page = shown(explorer)
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(page.locator(".lk-sentence")).to_contain_text("only some are drawn")
    page.mouse.move(*on_screen(explorer, 1 if explore is lk.explore.boxcox else 0, 2, 12, page))
    expect(page.locator(".lk-tip")).to_contain_text("row 77777\ny = 12")


def test_an_explorer_of_ones_own_with_any_artists_and_widgets(shown):
    def draw(figure):
        left, right = figure.subplots(1, 2)
        bars = left.bar([1, 2], [1, 1], animated=True)
        words = left.text(1, 3, "", animated=True)
        left.imshow([[0, 1], [2, 3]], extent=(0, 0.5, 0, 4), aspect="auto")
        left.set(xlim=(0, 3), ylim=(0, 4))
        right.set(yscale="log", ylim=(1, 1000), xlim=(0, 3))
        dots = right.scatter([1, 2], [5, 50], c=["red", "green"], s=200, animated=True)

        def update(height, label):
            bars[1].set_height(height)
            words.set_text(label)
            dots.set_offsets([[1, 5], [2, 50 * height]])
            return f"{label} {height}"

        return update

    controls = {"height": slider("height", 1, 1, 3, 0.5), "label": widgets.Text("tall")}
    explorer = lk.explore.Explorer("mine", controls, draw)
    assert explorer.children == (controls["label"], explorer.stage)
    page = shown(explorer)
    page.get_by_role("slider").press("End")
    expect(page.locator(".lk-sentence")).to_have_text("tall 3.0")
    settled(page)
    explorer.frame_at(explorer.values)
    ours, theirs = darkness(canvas_png(page)), darkness(explorer.scene.png())
    assert np.abs(ours[:530] - theirs[:530]).sum() < 0.05 * theirs.sum()
