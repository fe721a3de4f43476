"""The command that runs a student's code under bubblewrap, seeing only Python and its libraries."""

import os
import secrets
import shutil
import sys
from importlib.resources import files
from pathlib import Path

import matplotlib

MEMORY = 2 * 2**30  # bytes, for each process
DISK = 100 * 2**20
PROCESSES = 16
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
TOOLS = ["bwrap", "prlimit", "setpriv"]
PYTHON = [sys.executable, "-P", "-m", "lecturekit.grading.runner"]
ONE_CORE = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def available() -> bool:
    return sys.platform == "linux" and all(map(shutil.which, TOOLS))


def confined(hidden: list[Path]) -> list[str]:
    """`hidden` stay out of sight even if they lie inside something that Python needs."""
    bwrap, prlimit, setpriv = (str(shutil.which(tool)) for tool in TOOLS)
    command = [bwrap, "--die-with-parent", "--new-session", "--clearenv"]
    command += [f"--unshare-{kind}" for kind in ["ipc", "pid", "net", "uts"]]
    inner = [prlimit, f"--as={MEMORY}", f"--nproc={PROCESSES}", "--core=0", "--nofile=256"]
    if os.geteuid() == 0:
        # Root is exempt from the limit on processes, so become a user that nobody else is.
        user = 100_000 + secrets.randbelow(10**6)
        command += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        inner += [setpriv, f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    else:
        command += ["--unshare-user", "--disable-userns"]

    command += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--perms", "0777", "--size", str(DISK), "--tmpfs", "/tmp"]
    shown = [path for path in [*needed(), Path(prlimit), Path(setpriv)] if path.exists()]
    for path in shown:
        for parent in reversed(path.parents[:-1]):
            command += ["--dir", str(parent)]  # readable by all, which its own would not be
        if path == path.parent or not any(other in path.parents for other in shown):
            command += ["--ro-bind", str(path), str(path)]
    for secret in (path.resolve() for path in hidden):
        for path in shown:
            if path.resolve() in secret.parents and secret.exists():
                there = str(path / secret.relative_to(path.resolve()))
                empty = ["--tmpfs", there, "--remount-ro", there]
                command += empty if secret.is_dir() else ["--ro-bind", "/dev/null", there]
    command += ["--perms", "0777", "--dir", "/tmp/home"]
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):  # slow to make again
        command += ["--ro-bind", str(fonts), f"/tmp/home/{fonts.name}"]
    for name, value in (ONE_CORE | {"HOME": "/tmp/home", "MPLCONFIGDIR": "/tmp/home"}).items():
        command += ["--setenv", name, value]
    return [*command, "--remount-ro", "/", "--chdir", "/tmp/home", *inner, *PYTHON]


def needed() -> list[Path]:
    """Of a checkout, only the package and its data: the solutions lie beside them."""
    prefixes = dict.fromkeys(map(Path, [sys.prefix, sys.base_prefix]))
    paths = [prefix / part for prefix in prefixes for part in ["bin", "lib", "lib64", "pyvenv.cfg"]]
    paths += [Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    paths += [Path(str(files(package))) for package in ["lecturekit", "lecturekit.data"]]
    return list(dict.fromkeys([*map(Path, SYSTEM), *paths]))
