"""JupyterLab, started for one person on this machine.

This and our scripts rely on settings and templates that JupyterLab doesn't promise to keep, so
pyproject.toml bounds its version. Run tests/browser before you raise the bound.
"""

import json
import os
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jinja2 import ChoiceLoader, DictLoader
from tornado.web import RedirectHandler

from ..display import one_script
from ..exercises.outline import outline_of, title_of
from ..stills import FOR_SLIDES
from ..tables.limits import MAX_BYTES

HERE = Path(__file__).parent
FOR_INSTRUCTORS = "@jupyter/nbgrader"
NEWS = "@jupyterlab/apputils-extension:announcements"
OPENED = HERE / "notebook" / "opened.js"
SCRIPTS = {
    "notebook": [OPENED, HERE / "notebook" / "forgotten.js", HERE / "notebook" / "place.js"],
    "slides": [
        HERE.parent / "explore" / "explorer.js",
        OPENED,
        HERE / "slides" / "again.js",
        HERE / "slides" / "deck.js",
        HERE / "slides" / "in_lab.js",
    ],
}


def launch(notebook: Path, cell: str = "") -> None:
    """Open a notebook, at the cell with this ID."""
    page = f"lab/tree/{quote(notebook.name)}"
    server = prepare(notebook.parent, "/resume" if cell else f"/{page}", "notebook")
    # By way of a redirect, since Jupyter would print its token after the #, where it is lost.
    place = {"url": f"{page}#cell-id={quote(cell)}", "permanent": False}
    server.web_app.add_handlers(".*", [(f"{server.base_url}resume", RedirectHandler, place)])
    server.start()


def present(notebook: Path) -> None:
    """Open a notebook as slides, under settings that last only as long as the lecture."""
    os.environ[FOR_SLIDES] = "1"
    with TemporaryDirectory() as private:
        # What is typed or run in front of a class is saved only if the lecturer saves it.
        settings = Path(private, "@jupyterlab/docmanager-extension/plugin.jupyterlab-settings")
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps({"autosave": False}), encoding="utf-8")
        server = prepare(
            notebook.parent,
            f"/lab/tree/{quote(notebook.name)}",
            "slides",
            f"--LabApp.user_settings_dir={private}",
            f"--LabApp.workspaces_dir={private}",
        )
        lessons = [(title_of(path), path.name) for path in outline_of(notebook.parent).lessons]
        server.web_app.settings["page_config_data"]["lecturekitLessons"] = lessons
        server.start()


def private_options(folder: Path) -> list[str]:
    """These outrank the user's Jupyter settings. Passed in-process, the token isn't in `ps`."""
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.ip=127.0.0.1",
        f"--IdentityProvider.token=t{secrets.token_hex(24)}",
        "--ServerApp.allow_root=True",  # in a container, root is often the only user
    ]


def prepare(folder: Path, page: str, style: str, *options: str) -> Any:
    """A server for `folder` on loopback, behind a fresh token, that opens `page` in the browser.

    `style` names the folder here that has its style sheets and scripts.
    """
    # Use this environment's kernel, even if the user has another that is also called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(
        [
            *private_options(folder),
            # A wheel turns this on through lecturekit.json; an editable install can't.
            "--ServerApp.jpserver_extensions=lecturekit.stills=True",
            f"--LabApp.default_url={page}",
            "--LabApp.expose_app_in_browser=True",  # for our scripts
            *options,
        ]
    )
    server.web_app.settings["page_config_hook"] = without_distractions
    add_to_page(server.web_app.settings["lab_jinja2_env"], style)
    # Or the link that it prints, for when no browser opens, would have its token blanked out.
    server.identity_provider.token_generated = True
    # An upload arrives as one message, and a message over Jupyter's 10 MB is dropped unseen.
    server.web_app.settings["websocket_max_message_size"] = 10 * MAX_BYTES
    return server


def without_distractions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    kept = [e for e in page["federated_extensions"] if not e["name"].startswith(FOR_INSTRUCTORS)]
    disabled = [*page.get("disabledExtensions", []), NEWS]
    return page | {"federated_extensions": kept, "disabledExtensions": disabled}


def add_to_page(templates: Any, style: str) -> None:
    """JupyterLab has no setting for a script, and a browser would cache its custom style sheet."""
    css = "".join(path.read_text("utf-8") for path in sorted((HERE / style).glob("*.css")))
    script = f'<script type="module">{one_script(SCRIPTS[style])}</script>'
    page = templates.loader.get_source(templates, "index.html")[0]
    for end, ours in [("</head>", f"<style>{css}</style>"), ("</body>", script)]:
        page = page.replace(end, f"{{% raw %}}{ours}{{% endraw %}}{end}")
    templates.loader = ChoiceLoader([DictLoader({"index.html": page}), templates.loader])
