"""Replace a folder of generated files in one step, keeping whatever a person has put in it."""

import hashlib
import json
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

from oddslab.grading.course import CourseError
from oddslab.grading.files import remove

_MANIFEST = ".written.json"

# A page that grows with the class comes in pieces, so that it is never all in memory.
Content = bytes | Iterable[str]


def replace_folder(folder: Path, files: Iterable[tuple[str, Content]]) -> list[Path]:
    """Make `folder` hold `files`, given as (relative path, content), and no stale ones.

    A file that this function did not write, or that has been edited since, stays. If a new file
    needs its name it is renamed, and those new names are returned. One writer at a time.
    """
    folder = folder.resolve()
    new, old = (folder.with_name(f".{folder.name}.{stage}") for stage in ("new", "old"))
    if old.exists() and not folder.exists():  # killed between the two renames below
        old.rename(folder)
    for leftover in (new, old):
        remove(leftover)
    new.mkdir(parents=True)
    manifest = {}
    for name, content in files:
        (new / name).parent.mkdir(exist_ok=True)
        _write(new / name, content)
        manifest[name] = _sha256(new / name)
    (new / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    renamed = []
    if folder.exists():
        new.chmod(folder.stat().st_mode | stat.S_IWUSR)
        try:
            renamed = _carry_over(folder, new)
            folder.rename(old)
        except PermissionError as error:  # Windows won't move a folder with an open file in it.
            raise CourseError(
                f"{folder} could not be replaced ({error.strerror}). Close any of its files that "
                "is open, such as grades.csv in Excel, and run this again. No mark was lost."
            ) from error
    new.rename(folder)
    remove(old)
    return [folder / name for name in renamed]


def _write(path: Path, content: Content) -> None:
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(content)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _carry_over(folder: Path, new: Path) -> list[Path]:
    try:
        written = json.loads((folder / _MANIFEST).read_bytes())
    except (OSError, ValueError):
        written = {}
    renamed = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_dir() and not path.is_symlink():
            (new / name).mkdir(exist_ok=True)
            continue
        ours = written.get(name.as_posix())
        is_unedited = ours and path.is_file() and ours == _sha256(path)
        if name == Path(_MANIFEST) or is_unedited:
            continue
        target, copies = name, 0
        while (new / target).exists() or (copies and (folder / target).exists()):
            copies += 1
            target = name.with_stem(f"{name.stem} (your copy {copies})")
        shutil.copy2(path, new / target, follow_symlinks=False)
        if copies:
            renamed.append(target)
    return renamed
