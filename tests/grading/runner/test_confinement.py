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

import pytest

import oddslab
from oddslab.grading.runner import confinement, landlock, syscalls

pytestmark = pytest.mark.skipif(bool(confinement.obstacle()), reason=str(confinement.obstacle()))

NOBODY = 65534
REFUSAL = re.compile(r"with (Permission|OS|CalledProcess)Error|^'LMS_TOKEN'$|^unchanged$")


def python_for(account):
    """An interpreter of this version that the account may run: root's own may be private."""
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for candidate in (os.path.realpath(sys.executable), shutil.which(version, path=os.defpath)):
        if candidate and not subprocess.call(["test", "-x", candidate], **account):
            return candidate
    return pytest.skip("an ordinary user cannot run this Python")


@pytest.fixture(scope="module", params=["this user", "an ordinary user"])
def report(request):
    """The environment is inside the course folder, which is inside the home folder."""
    account = {}
    if request.param == "an ordinary user":
        if os.getuid() != 0:
            pytest.skip("this user is an ordinary one")
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    libraries = [str(Path(oddslab.__file__).parent.parent), sysconfig.get_path("purelib")]
    if any(subprocess.call(["test", "-r", folder], **account) for folder in libraries):
        pytest.skip("an ordinary user cannot read this installation")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, account.get("user", -1), account.get("group", -1))
        variables = {"HOME": home, "TMPDIR": home, "PATH": os.defpath}
        options = {"env": variables, "cwd": home, "timeout": 600, **account}
        environment = Path(home, "course", ".venv")
        make = [python_for(account), "-m", "venv", "--without-pip", environment]
        subprocess.run(make, check=True, **options)
        [packages] = environment.glob("lib/*/site-packages")
        (packages / "libraries.pth").write_text("\n".join(libraries), encoding="utf-8")
        script = shutil.copy(Path(__file__).with_name("reach.py"), home)
        command = [environment / "bin" / "python", script]
        result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert found["user"] == account.get("user", os.getuid())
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


def test_signals_are_refused_where_landlock_is_too_old_to_govern_them():
    script = """
import os, subprocess
from oddslab.grading.runner import linux, seccomp
child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
linux.give_up_privileges()
seccomp.install(seccomp.build_filter(allow_signals=False))
os.kill(child.pid, 0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].startswith("PermissionError")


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
