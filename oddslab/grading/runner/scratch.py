"""The folder and the environment variables that a notebook runs with."""

import os
import shutil
import site
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import oddslab

# What an interpreter may need in order to start. None of them holds a secret.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TZ")
_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")


@contextmanager
def scratch_folder(parent: Path, files: Path | None) -> Iterator[Path]:
    """A new folder holding `home`, `tmp` and `work`, which has a copy of the handout's files."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    try:
        for name in ("home", "tmp", "work"):
            (folder / name).mkdir()
        if files is not None:
            shutil.copytree(
                files, folder / "work", copy_function=shutil.copyfile, dirs_exist_ok=True
            )
            # copytree copies a folder's permissions, and the handout may be read-only.
            for copied, _, _ in os.walk(folder / "work"):
                Path(copied).chmod(stat.S_IRWXU)
        yield folder
    finally:
        remove(folder)


def remove(folder: Path) -> None:
    """Delete a folder, whatever a student's code has left in it."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # These two cope with folders that are locked or nested thousands deep, and follow no link.
        if os.name == "posix" and folder.exists():
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True, check=False)
            subprocess.run(["rm", "-rf", folder], capture_output=True, check=False)


def folder_variables(scratch: Path) -> dict[str, str]:
    """The environment variables that put home and temporary files in the scratch folder."""
    home, tmp = str(scratch / "home"), str(scratch / "tmp")
    return {"HOME": home, "USERPROFILE": home, "TMPDIR": tmp, "TEMP": tmp, "TMP": tmp}


def clean_environment(scratch: Path) -> dict[str, str]:
    """A student's environment, made from nothing so that no token or password comes along."""
    import_path = [Path(entry).resolve() for entry in _split(os.environ.get("PYTHONPATH", ""))]
    package_parent = Path(oddslab.__file__).resolve().parent.parent
    if package_parent.name not in ("site-packages", "dist-packages"):
        import_path.insert(0, package_parent)
    system_path = os.defpath if os.name == "posix" else os.environ.get("PATH", "")
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **{f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS},
        **folder_variables(scratch),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *_split(system_path)]),
        "PYTHONPATH": os.pathsep.join(map(str, import_path)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }


def _split(search_path: str) -> list[str]:
    return [entry for entry in search_path.split(os.pathsep) if entry]
