"""A student's code reaches what homework needs, and nothing else."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import matplotlib
import pytest

import oddslab
from oddslab import content
from oddslab.grading.runner import (
    ConfinementUnavailable,
    Runner,
    RunnerError,
    confinement,
    landlock,
    syscalls,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
needs_landlock = pytest.mark.skipif(
    bool(confinement.obstacle()), reason=str(confinement.obstacle())
)
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0, reason="only root can change user"
)

ORDINARY = {"user": 65534, "group": 65534, "extra_groups": []}
REFUSAL = re.compile(r"with (Permission|OS|CalledProcess)Error|^'LMS_TOKEN'$|^unchanged$")


def python_for(account):
    """An interpreter of this version that the account may run: root's own may be private."""
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for candidate in (os.path.realpath(sys.executable), shutil.which(version, path=os.defpath)):
        if candidate and not subprocess.call(["test", "-x", candidate], **account):
            return candidate
    return pytest.skip("an ordinary user cannot run this Python")


def install_for_all_users(packages):
    """Install oddslab with its homework closed to other users, and link to the other libraries."""
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "oddslab" not in library.name:
            (packages / library.name).symlink_to(library)
    source, bundled = Path(oddslab.__file__).parent, packages / "oddslab/bundled"
    shutil.copytree(source, bundled.parent, ignore=shutil.ignore_patterns("bundled"))
    shutil.copytree(content.AUTOGRADER, bundled / "autograder").chmod(0o700)
    shutil.copytree(content.DATASETS, bundled / "datasets")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("this user", marks=needs_landlock),
        pytest.param("an ordinary user", marks=[needs_landlock, needs_root]),
        pytest.param("a new user, with no Landlock", marks=needs_root),
    ],
)
def report(request, write_faulty_kernel):
    """Under Landlock, the environment is inside the course folder, inside the home folder."""
    switch_user = "new user" in request.param
    student = {} if request.param == "this user" else ORDINARY
    account = {} if switch_user else student
    libraries = [Path(oddslab.__file__).parent.parent, sysconfig.get_path("purelib")]
    if any(subprocess.call(["test", "-r", folder], **student) for folder in libraries):
        pytest.skip("an ordinary user cannot read this installation")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        os.chown(home, account.get("user", -1), account.get("group", -1))
        fonts = shutil.copytree(matplotlib.get_cachedir(), home / ".cache/matplotlib")
        os.chown(fonts, account.get("user", -1), -1)
        variables = {"HOME": name, "TMPDIR": name, "PATH": os.defpath}
        options = {"env": variables, "cwd": home, "timeout": 600, **account}
        environment = home / (".venv" if switch_user else "course/.venv")
        make = [python_for(student), "-m", "venv", "--without-pip", environment]
        subprocess.run(make, check=True, **options)
        [packages] = environment.glob("lib/*/site-packages")
        if switch_user:
            home.chmod(0o711)
            install_for_all_users(packages)
            write_faulty_kernel(home, refuses="True")
            variables["PYTHONPATH"] = name
        else:
            paths = "\n".join(map(str, libraries))
            (packages / "libraries.pth").write_text(paths, encoding="utf-8")
        script = shutil.copy(Path(__file__).with_name("reach.py"), home)
        command = [environment / "bin" / "python", script, *["--switch-user"] * switch_user]
        result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert found["user"] == account.get("user", os.getuid())
    assert found["landlock"] != switch_user
    return found


def test_every_reach_is_refused(report):
    assert len(report["confined"]) > 30
    assert {name: end for name, end in report["confined"].items() if not REFUSAL.search(end)} == {}


def test_every_reach_would_have_worked_without_confinement(report):
    assert [name for name, worked in report["unconfined"].items() if not worked] == []


def test_homework_has_what_it_needs(report):
    assert {name: end for name, end in report["needs"].items() if end != "allowed"} == {}


def test_a_hidden_folder_is_cut_out_of_a_readable_one(tmp_path):
    for name in ("lib/numpy", "lib/teaching/course/.venv", "lib/teaching/other"):
        (tmp_path / name).mkdir(parents=True)
    course = tmp_path / "lib/teaching/course"
    (tmp_path / "lib/shortcut").symlink_to(course)
    rules = confinement.rules_for({tmp_path / "lib", course / ".venv"}, [course], set())
    assert dict(rules) == {
        str(tmp_path / name): landlock.READ_FOLDER
        for name in ("lib/numpy", "lib/teaching/other", "lib/teaching/course/.venv")
    }


@needs_landlock
def test_a_kernel_that_cannot_govern_signals_still_confines(faulty_kernel, run, tmp_path):
    """Linux before 6.12, and the kernels of RHEL 9 that claim to be able to."""
    faulty_kernel(refuses="scopes_signals")
    with Runner() as runner:
        attempts = [f"os.kill({os.getpid()}, 0)", f"os.listdir('{tmp_path}')"]
        for cell in run("import os", *attempts, using=runner)[1:]:
            assert "PermissionError" in cell.outputs[0].evalue


@needs_landlock
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"refuses": "call == RESTRICT_SELF"}, "Invalid argument"),
        ({"ignores": "call == RESTRICT_SELF"}, "could read"),
        ({"ignores": "call == ADD_RULE"}, "Permission denied"),
    ],
)
def test_confinement_that_fails_its_trial_needs_consent(faulty_kernel, run, shown, fault, cause):
    faulty_kernel(**fault)
    with pytest.raises(ConfinementUnavailable, match=f"trial.*{cause}"):
        Runner()
    with Runner(allow_unconfined=True) as runner:
        assert (runner.confined, shown(run("1 + 1", using=runner)[0])) == (False, "2")


def test_only_root_can_switch_user_whatever_the_consent(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(ConfinementUnavailable, match="Only root"):
        Runner(allow_unconfined=True, switch_user=True)


@needs_root
def test_no_code_runs_as_a_new_user_while_a_hidden_folder_is_open(no_warm_up, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "this is a test")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        parent, results = Path(name), Path(name, "results")
        results.mkdir()
        with Runner([results], switch_user=True) as runner:
            for outer, inner, cause in [
                (0o755, 0o755, "chmod 700"),
                (0o755, 0o711, "chmod 700"),
                (0o777, 0o700, "could replace"),
            ]:
                parent.chmod(outer)
                results.chmod(inner)
                with pytest.raises(RunnerError, match=cause):
                    runner.run([f"open('{parent}/ran', 'w')"])
        assert not (parent / "ran").exists()


@pytest.mark.parametrize(
    ("column", "header"), [(1, "x86_64-linux-gnu/asm/unistd_64.h"), (2, "asm-generic/unistd.h")]
)
def test_call_numbers_are_those_in_the_kernels_headers(column, header):
    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip("the kernel's headers are not installed")
    defined = re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text(encoding="utf-8"))
    numbers = dict(defined)
    numbers.setdefault("newfstatat", numbers.get("fstatat"))
    tables = [table for name, table in vars(syscalls).items() if name.isupper()]
    for row in (entry.split(":") for entry in " ".join(tables).split()):
        assert row[column] == numbers.get(row[0], ""), row
