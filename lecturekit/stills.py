"""A Jupyter Server extension that saves each explorer as its still picture.

A widget lives in the kernel. Saved as a widget, it would reopen as "Error displaying widget".
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
FRAMES = "application/vnd.lecturekit.frames"  # every frame of an explorer, for an exported page
TRIALS = "application/vnd.lecturekit.trials+json"  # how a lesson's solutions fared
FOR_PAGE = "LECTUREKIT_FOR_PAGE"  # in a kernel's environment, this asks for them
SHOWN = "LECTUREKIT_SHOWN"  # with the settings that slides show, which a page must offer
FOR_SLIDES = "LECTUREKIT_FOR_SLIDES"  # and this for figures that suit a slide


def is_explorer(data: dict) -> bool:
    return "".join(data.get("text/plain", "")).startswith("<Explorer: ")


def is_practice(data: dict) -> bool:
    return "".join(data.get("text/plain", "")).startswith("<Practice: ")


def keep_stills(model: dict, **_: Any) -> None:
    if model.get("type") != "notebook":
        return
    for cell in (model.get("content") or {}).get("cells", []):
        for output in cell.get("outputs", []):
            if is_explorer(data := output.get("data", {})) or is_practice(data):
                data.pop(WIDGET, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)
