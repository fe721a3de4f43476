"""JupyterLab, started for one person on this machine."""

import os
import secrets
from pathlib import Path

from .tables.limits import MAX_BYTES


def launch(folder: Path, notebook: str) -> None:
    """Serve `folder` on loopback, behind a fresh token, and open `notebook` in the browser."""
    # Use this environment's kernel, even if the user has another that is also called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp

    # These outrank the user's Jupyter settings. Passed in-process, the token isn't seen by `ps`.
    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            "--ServerApp.ip=127.0.0.1",
            f"--IdentityProvider.token=t{secrets.token_hex(24)}",
            "--ServerApp.allow_root=True",  # in a container, root is often the only user
            # A wheel turns this on through lecturekit.json; an editable install can't.
            "--ServerApp.jpserver_extensions=lecturekit.stills=True",
            f"--LabApp.default_url=/lab/tree/{notebook}",
        ]
    )
    # Or the link that it prints, for when no browser opens, would have its token blanked out.
    server.identity_provider.token_generated = True
    # An upload arrives as one message, and a message over Jupyter's 10 MB is dropped unseen.
    server.web_app.settings["websocket_max_message_size"] = 10 * MAX_BYTES
    server.start()
