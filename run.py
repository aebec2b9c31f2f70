"""Run oddslab from a checkout with nothing but Python, setting up .venv first if need be.

python run.py start    open the course in JupyterLab (any other oddslab command works too)
python run.py test     run the tests
"""

import os
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extras: str) -> None:
    """Install the project, unless its present requirements are installed already."""
    requirements = f"{PROJECT}\n".encode() + (PROJECT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == requirements:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--compile"]
    if subprocess.call([PROGRAMS / "python", *install, "--editable", f".{extras}"], cwd=PROJECT):
        sys.exit("The installation failed: see pip's message above, and then run this again.")
    subprocess.call([PROGRAMS / "python", "-m", "compileall", "-q", PROJECT / "oddslab"])
    stamp.write_bytes(requirements)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  This file is what an old Python meets first.
        sys.exit(f"oddslab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up(f"[{arguments[0]}]" if arguments[:1] in (["test"], ["site"]) else "")
    # Jupyter finds its kernel's Python, and nbgrader its commands, on the path.
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if testing:
        # tests/conftest.py groups the tests that share fixtures, and puts the slowest first.
        spread = ["--numprocesses=auto", "--dist=loadgroup", "--no-loadscope-reorder"]
        command = [PROGRAMS / "python", "-m", "pytest", *spread, *arguments[1:]]
    else:
        command = [PROGRAMS / "oddslab", *arguments]
    process = subprocess.Popen(command, cwd=PROJECT if testing else None)
    while True:
        # Ctrl-C reaches the command too, and JupyterLab answers it by asking whether to stop.
        with suppress(KeyboardInterrupt):
            return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
