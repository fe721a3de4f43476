"""The command that runs a student's code under bubblewrap, seeing only Python and its libraries."""

import os
import re
import secrets
import shutil
import sys
from importlib.resources import files
from pathlib import Path

MEMORY = 2 * 2**30  # bytes, for each process
DISK = 100 * 2**20
PROCESSES = 16
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
TOOLS = ["bwrap", "prlimit", "setpriv"]
PYTHON = [sys.executable, "-P", "-m", "lecturekit.grading.runner"]
ONE_CORE = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
ABSENT = "The sandbox needs Linux (on Windows, WSL), with the packages bubblewrap and util-linux."
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def available() -> bool:
    return sys.platform == "linux" and all(map(shutil.which, TOOLS))


def confined(hidden: list[Path]) -> list[str]:
    """`hidden` stay out of sight even if they lie inside something that Python needs."""
    import matplotlib  # only now, since most grading needs no sandbox

    bwrap, prlimit, setpriv = (str(shutil.which(tool)) for tool in TOOLS)
    command = [bwrap, "--die-with-parent", "--new-session", "--clearenv"]
    command += [f"--unshare-{kind}" for kind in ["ipc", "pid", "net", "uts"]]
    inner = [prlimit, f"--as={MEMORY}", f"--nproc={PROCESSES}", "--core=0", "--nofile=256"]
    if is_real_root():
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
    for link in links_to_python():
        if not any(other in link.parents for other in shown):
            for parent in reversed(link.parents[:-1]):
                command += ["--dir", str(parent)]
            command += ["--symlink", str(link.resolve()), str(link)]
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
    prefixes = [Path(sys.prefix), Path(sys.base_prefix), Path(sys.base_prefix).resolve()]
    paths = [prefix / part for prefix in prefixes for part in ["bin", "lib", "lib64", "pyvenv.cfg"]]
    paths += [Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    paths += [Path(str(files(package))) for package in ["lecturekit", "lecturekit.data"]]
    return list(dict.fromkeys([*map(Path, SYSTEM), *paths]))


def links_to_python() -> list[Path]:
    """A virtual environment's python may lead to the real one through other folders."""
    links, path = [], Path(sys.executable)
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        links.append(path)
    return [link for link in links if link != link.resolve()]


def is_real_root() -> bool:
    """In a rootless container, root is an ordinary user, who can't become any other."""
    users = Path("/proc/self/uid_map")
    return os.geteuid() == 0 and (
        not users.exists() or int(users.read_text("ascii").split()[2]) > 2**31
    )


def diagnose(log: str) -> str:
    """Why Python didn't start, from what it or bubblewrap wrote."""
    said = " ".join(log.split())[-300:]
    if "bwrap:" not in said or "execvp" in said:
        return f"Python didn't start to run them: {said}."
    if "Unknown option" in said:
        cause = "This bubblewrap is too old: install version 0.8 or later."
    elif APPARMOR.exists() and APPARMOR.read_text("ascii").strip() == "1":
        cause = (
            "AppArmor stops bubblewrap from making a sandbox, as Ubuntu does from 24.04 on. "
            "Ask an administrator for a profile that allows `userns` for /usr/bin/bwrap."
        )
    elif re.search("namespace|uid map|mount|RTM_NEWADDR|pivot_root|make / slave", said):
        cause = (
            "This system doesn't let a program make a sandbox, which is usual inside a container. "
            "Grade outside it, or have user namespaces allowed."
        )
    else:
        cause = "The sandbox couldn't be set up."
    return f"{cause} ({said})"
