"""Put a built site in the user's folder, and harm nothing else that is there."""

import filecmp
import shutil
from contextlib import suppress
from pathlib import Path

from oddslab.grading.course import CourseError
from oddslab.grading.files import read_json, write_json

# Lists the files, or whole top folders, that a build wrote. The next build removes only these.
_CONTENTS = ".oddslab-site.json"


def require_destination(folder: Path) -> None:
    """Refuse, before the slow steps, anything but a new or empty folder or an earlier build."""
    if not folder.exists() or (folder / _CONTENTS).is_file():
        return
    if not folder.is_dir():
        raise CourseError(f"{folder.resolve()} is a file. Name a new or empty folder.")
    # A repository that is to be pushed to a host has hidden entries, such as .git.
    if any(not path.name.startswith(".") for path in folder.iterdir()):
        raise CourseError(
            f"{folder.resolve()} holds other files, which would be published with the site. "
            "Name a new or empty folder."
        )


def move_in(site: Path, folder: Path) -> None:
    """Replace the files that the last build wrote in `folder` with those of `site`."""
    listed = read_json(folder / _CONTENTS, set[str], set())
    earlier = {name for name in _files_in(folder) if {name, name.partition("/")[0]} & listed}
    new = _files_in(site)
    if others := sorted(name for name in new - earlier if _is_in_the_way(name, site, folder)):
        raise CourseError(
            f"The site would overwrite {', '.join(others[:5])} in {folder.resolve()}, which it "
            "didn't write. Move your own files out of its way, or name another folder."
        )
    # Both lists, so that a build that is cut short here leaves nothing that the next won't own.
    write_json(folder / _CONTENTS, sorted(earlier | new))
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        shutil.move(site / name, folder / name)
    for name in earlier - new:
        (folder / name).unlink()
        with suppress(OSError):  # At the first folder that isn't empty.
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    write_json(folder / _CONTENTS, sorted(new))


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _is_in_the_way(name: str, site: Path, folder: Path) -> bool:
    path = folder / name
    if any((folder / parent).is_file() for parent in Path(name).parents):
        return True
    return path.exists() and not filecmp.cmp(path, site / name, shallow=False)
