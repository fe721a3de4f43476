import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import lecturekit as lk


@pytest.fixture(autouse=True)
def beside_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


NAMES = ["floor area", "größe", 'it\'s "x"', "<script>alert(1)</script>", "$\\a$ `b` {0}\\"]


def upload(explorer, name, content):
    message = {"name": name, "first": True, "last": True}
    explorer.picker.upload.receive(None, message, [memoryview(content)])


def shown(explorer, part):
    return explorer.frame_at(explorer.values).get(part)


def assert_the_code_makes_the_same_fit(explorer):
    assert explorer.drawn, explorer.sentence
    namespace = {}
    exec(explorer.code, namespace)
    plt.close("all")
    pd.testing.assert_frame_equal(namespace["fit"].tidy(), explorer.fit.tidy())


@pytest.mark.slow
def test_every_option_changes_the_view_and_the_code_follows():
    explorer = lk.explore.your_data()
    explorer.set(weights="1/x")
    for name in ["response", "scale", "errors", "against", "weights", "by", "form of hs_grad"]:
        control = explorer.controls[name]
        first = control.value
        options = [o[1] if isinstance(o, tuple) else o for o in control.options]
        for option in [o for o in options if o not in (first, "factor")]:
            before = shown(explorer, "marks"), repr(explorer.fit)
            control.value = option
            assert explorer.drawn, explorer.sentence
            assert (repr(explorer.fit) == before[1]) == (name == "against")
            # The kind of standard error is the one choice that no plot depends on.
            assert (shown(explorer, "marks") == before[0]) == (name == "errors")
            assert explorer.fit._repr_html_() in shown(explorer, "details")
        assert_the_code_makes_the_same_fit(explorer)
        control.value = first


@pytest.mark.slow
@pytest.mark.parametrize(
    "method, unit, words",
    [
        ("groups: clustered errors", "make", ["WLS", "clustered HC1"]),
        ("groups: random intercept", "make", ["random intercept for each make", "classical"]),
        ("time: AR(1) errors", "", ["AR(1)", "HC1"]),
        ("time: Newey–West errors", "", ["WLS", "18-lag HAC"]),
        ("outliers: resistant fit", "", ["MM"]),
    ],
)
def test_each_method_heeds_its_own_menus(method, unit, words):
    explorer = lk.explore.your_data("cars")
    explorer.controls["form of curb_weight"].value = "log"
    explorer.set(method=method, unit=unit, scale="log y", weights="1/x", errors="HC1")
    assert all(word in shown(explorer, "details") for word in words)
    assert (list(explorer.controls).index("weights") in shown(explorer, "idle")) == (
        "WLS" not in words
    )
    assert_the_code_makes_the_same_fit(explorer)


def test_a_second_opinion_comes_only_when_asked():
    explorer = lk.explore.your_data()
    assert "Check-up" not in shown(explorer, "details")
    explorer.set(opinion=True)
    assert "log(murder) ~ poverty" in shown(explorer, "details")
    explorer.set(method="groups: clustered errors")
    assert not shown(explorer, "details") and "groups or time in" in explorer.sentence


def test_awkward_names_stay_text(tmp_path):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 2, (30, 5)), columns=NAMES)
    data.insert(0, "<i>g", ["<img src=x>", "$\\b$"] * 15)
    data.to_csv("it's é.csv", index=False, sep=";", decimal=",")
    explorer = lk.explore.your_data()
    upload(explorer, "it's é.csv", (tmp_path / "it's é.csv").read_bytes())
    for name, form in zip(data, ["factor", "log", "√", "quadratic", "1/x"], strict=False):
        explorer.controls[f"form of {name}"].value = form
    explorer.set(scale="log y", weights="1/x²", by=NAMES[3], errors="HC3", against=NAMES[4])
    assert explorer.fit.p == 7
    assert_the_code_makes_the_same_fit(explorer)
    explorer.set(opinion=True)
    html = explorer.overview.value + shown(explorer, "details")
    assert not any(tag in html for tag in ["<script", "<img", "<i>"])


def test_an_ambiguous_file_is_settled_by_an_option(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"x,y\n1,-2\n2,?\n3,4\n4,9\n5,7\n")
    explorer = lk.explore.your_data()
    explorer.picker.path.value = f'"{path}"'
    assert explorer.stage.layout.display == "none" and "missing=" in explorer.overview.value
    for wrong in ["print(1)", "missing=open('a')", "mising='?'"]:
        explorer.picker.options.value = wrong
        assert explorer.stage.layout.display == "none"
    explorer.picker.options.value = "missing=['?']"
    assert explorer.stage.layout.display is None
    assert explorer.fit.n == 4 and "profile" not in explorer.code  # y isn't positive
    assert_the_code_makes_the_same_fit(explorer)


@pytest.mark.parametrize(
    "content, phrase",
    [(b"a,b\nx,y\nz,w\n", "no column of numbers"), (b"x,y\n1,2\n2,5\n", "more rows")],
)
def test_a_table_that_cannot_be_fitted_says_why(content, phrase):
    explorer = lk.explore.your_data()
    upload(explorer, "a.csv", content)
    assert not explorer.drawn and phrase in explorer.sentence


def test_the_code_reads_the_upload_on_the_screen_and_no_file_is_overwritten(tmp_path):
    explorer, content = lk.explore.your_data(), b"id,x,y\n1,2,5\n2,7,4\n3,4,9\n4,1,3\n"
    for name, each in [("../a.csv", content), ("a.csv", content + b"5,3,3\n"), ("a.csv", content)]:
        upload(explorer, name, each)
        assert (explorer.fit.formula, explorer.fit.n) == ("y ~ x", each.count(b"\n") - 1)
        assert_the_code_makes_the_same_fit(explorer)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-2.csv", "a.csv"]
    assert (tmp_path / "a.csv").read_bytes() == content


def test_one_files_options_do_not_apply_to_the_next():
    explorer, content = lk.explore.your_data(), b"x,y\n2,5\n7,4\n4,9\n1,3\n6,6\n"
    upload(explorer, "a.csv", content)
    explorer.picker.options.value = "skip=[3]"
    assert explorer.fit.n == 4
    upload(explorer, "b.csv", content)
    assert explorer.fit.n == 5 and not explorer.picker.options.value and "skip" not in explorer.code


def test_points_are_named_by_their_rows_in_the_whole_table():
    explorer = lk.explore.your_data()
    upload(explorer, "a.csv", b"x,y\n2,5\n7,\n4,9\n1,3\n6,6\n")
    rows = next(mark["rows"] for mark in shown(explorer, "marks") if "rows" in mark)
    assert rows == [0, 2, 3, 4] and explorer.names.of(2) == "row 2\nx = 4\ny = 9"


def test_reset_clears_the_predictors_too():
    explorer = lk.explore.your_data()
    start = shown(explorer, "marks")
    explorer.set(**{"scale": "log y", "form of urban": "log"})
    explorer.reset()
    assert shown(explorer, "marks") == start


def test_an_upload_in_pieces_is_read_when_it_is_whole_and_a_broken_one_is_forgotten():
    explorer = lk.explore.your_data()
    pieces = [
        (True, False, b"broken,off"),
        (True, False, b"x,y\n2,5\n7,"),
        (False, True, b"4\n4,9\n1,3"),
    ]
    for first, last, piece in pieces:
        assert "murder" in explorer.data
        message = {"name": "a.csv", "first": first, "last": last}
        explorer.picker.upload.receive(None, message, [memoryview(piece)])
    assert explorer.data.to_dict("list") == {"x": [2, 7, 4, 1], "y": [5, 4, 9, 3]}
