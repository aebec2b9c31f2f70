import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
LAYERS = ["stats", "display", "tutor", "grading", "authoring", "cli"]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_point_one_way(layer):
    allowed = [*LAYERS[: LAYERS.index(layer) + 1], "content"]
    paths = list((PROJECT / "oddslab" / layer).rglob("*.py"))
    assert paths
    assert [
        (path.name, name)
        for path in paths
        for name in imported_by(path)
        if name.startswith("oddslab.") and name.split(".")[1] not in allowed
    ] == []


def test_importing_the_package_loads_neither_nbgrader_nor_a_plotting_library():
    code = "import sys; from oddslab import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pandas" in loaded
    assert not {"nbgrader", "matplotlib", "seaborn"} & set(loaded)


def test_the_conda_environment_has_the_packages_requirements():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = (PROJECT / "environment.yml").read_text(encoding="utf-8").replace("-base", "")
    expected = {*project["dependencies"], "python" + project["requires-python"]}
    assert set(re.findall(r"- (\S+>=\S+)", conda)) == expected
