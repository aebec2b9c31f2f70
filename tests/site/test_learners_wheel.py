"""The learner's wheel, and the cell that installs it."""

import ast
import os
import shutil
import subprocess
import sys
import threading
import venv
from email import message_from_bytes
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.metadata import distribution, packages_distributions
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from packaging.requirements import Requirement

from oddslab import content
from oddslab.authoring.install import WHEEL_POINTER, is_install_step, with_install_step
from oddslab.authoring.site import wheels
from oddslab.authoring.site.wheels import write_learners_wheel
from oddslab.tutor import syllabus
from oddslab.tutor.handout import INSTALL_STEP

# From googlecolab/backend-info, and from Pyodide 0.28.3's list of packages.
HELD = {
    "Colab": {"ipython": "7.34.0", "ipywidgets": "7.7.1", "numpy": "2.0.2", "pandas": "2.2.2"},
    "Pyodide": {"matplotlib": "3.8.4", "patsy": "1.0.1", "scipy": "1.14.1"},
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return write_learners_wheel(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def files(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def required(files):
    metadata = message_from_bytes(next(files[n] for n in files if n.endswith("/METADATA")))
    return {r.name: r.specifier for r in map(Requirement, metadata.get_all("Requires-Dist"))}


def test_it_has_no_grader_and_nothing_of_the_homework(files):
    assert "oddslab/tutor/homework.py" in files
    instructors = {"authoring", "autograder", "cli.py", "docs", "grading"}
    assert [name for name in files if instructors & set(name.split("/"))] == []
    homework = {path.read_bytes() for path in content.AUTOGRADER.rglob("*") if path.is_file()}
    assert not homework & set(files.values())


def test_it_leaves_out_what_the_owner_of_a_checkout_keeps_there(files, tmp_path, monkeypatch):
    for folder in (content.DATASETS, content.LESSONS):
        shutil.copytree(folder, tmp_path / folder.name)
    for name in ("datasets/roster.csv", "lessons/hw1-solved.ipynb", "lessons/source/exam_key.py"):
        (tmp_path / name).touch()
    for module in (content, wheels):
        monkeypatch.setattr(module, "DATASETS", tmp_path / "datasets")
    for module in (content, syllabus):
        monkeypatch.setattr(module, "LESSONS", tmp_path / "lessons")
    with ZipFile(write_learners_wheel(tmp_path)) as archive:
        assert set(archive.namelist()) == files.keys()


def test_it_requires_each_library_that_it_imports_and_accepts_those_that_hosts_hold(
    files, required
):
    modules = {
        name.partition(".")[0]
        for path, source in files.items()
        if path.endswith(".py")
        for node in ast.parse(source).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }
    owners = packages_distributions()
    libraries = {owners[name][0].lower() for name in modules - sys.stdlib_module_names}
    assert libraries - {"oddslab"} <= required.keys()
    for versions in HELD.values():
        assert [name for name, held in versions.items() if held not in required[name]] == []


def step(address=""):
    return with_install_step([new_code_cell("import oddslab")], address)[0].source


def test_a_notebook_has_one_step_before_its_first_code_which_the_grader_can_cut_out():
    cells = with_install_step(with_install_step([new_markdown_cell("Hi"), new_code_cell("1")]))
    assert [is_install_step(cell) for cell in cells] == [False, True, False]
    assert INSTALL_STEP.fullmatch(step("https://example.edu/it's"))


def test_it_does_nothing_where_oddslab_is_installed(monkeypatch, capsys):
    monkeypatch.delattr(subprocess, "run")
    exec(step("http://127.0.0.1:1"), {})
    assert capsys.readouterr().out == ""


@pytest.fixture
def run_without_oddslab(tmp_path):
    """Runs code in a new, empty Python, which borrows this one's pip and leaves out libraries."""
    venv.create(tmp_path / "python", symlinks=os.name != "nt")
    shutil.copytree(distribution("pip").locate_file("pip"), tmp_path / "tools/pip")
    settings = {"PYTHONPATH": str(tmp_path / "tools"), "PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1"}
    python = tmp_path / "python" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(code):
        environment = os.environ | settings | {"PYTHONUTF8": "1"}
        options = {"capture_output": True, "encoding": "utf-8"}
        return subprocess.run([python, "-c", code], cwd=tmp_path, env=environment, **options)

    return run


def test_it_installs_the_wheel_from_beside_the_notebook(run_without_oddslab, wheel, tmp_path):
    shutil.copy(wheel, tmp_path)
    (tmp_path / "oddslab").mkdir()
    assert run_without_oddslab(step()).stdout.endswith("Ready.\n")
    assert list(tmp_path.glob("python/**/oddslab/bundled/datasets/titanic.csv"))


def test_it_installs_the_wheel_from_the_site(run_without_oddslab, wheel, tmp_path):
    wheel.with_name(WHEEL_POINTER).write_text(wheel.name)
    handler = partial(SimpleHTTPRequestHandler, directory=wheel.parents[1])
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        astray = run_without_oddslab(step(f"{site}/moved"))
        done = run_without_oddslab(step(f"{site}/{wheel.parent.name}"))
        server.shutdown()
    assert "Installing it failed, with this message: HTTP Error 404" in astray.stderr
    assert done.stdout.endswith("Ready.\n")
    assert list(tmp_path.glob("python/**/oddslab/tutor/lesson.py"))


def test_with_no_wheel_a_later_import_also_says_what_to_do(run_without_oddslab):
    carry_on = f"try:\n    exec({step()!r})\nexcept ImportError:\n    pass\nimport oddslab"
    said = run_without_oddslab(carry_on).stderr
    assert "Put it beside this notebook" in said
    assert "ModuleNotFoundError" not in said
