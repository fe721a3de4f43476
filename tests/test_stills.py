from lecturekit.stills import WIDGET, keep_stills


def test_only_explorers_lose_their_widget_on_saving():
    ours = {"text/plain": ["<Explorer: λ>"], "image/png": "x", WIDGET: {}}
    theirs = {"text/plain": "IntSlider(value=0)", WIDGET: {}}
    cells = [{"source": "text"}, {"outputs": [{"data": ours}, {"data": theirs}, {"text": "hi"}]}]
    keep_stills({"type": "notebook", "content": {"cells": cells}}, path="a.ipynb")
    keep_stills({"type": "file", "content": "text"}, path="a.txt")
    assert list(ours) == ["text/plain", "image/png"] and WIDGET in theirs
