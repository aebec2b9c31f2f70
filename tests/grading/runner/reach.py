"""Try each kind of reach from a graded notebook, then from outside one, and print what happened.

It is a script so that it can be run as another user. Every target is one that it makes, or the
package's own files, which it only reads.
"""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oddslab
from oddslab import content
from oddslab.grading.runner import Runner, confinement
from oddslab.grading.runner import run as run_module

switch_user = "--switch-user" in sys.argv
if os.getuid() == 65534:  # Once is enough for Landlock, and this way more is imported under it.
    run_module.WARM_UP = ()
home = Path.home()
course = home / "course"
key, document = course / "keys" / "hw1.py", home / "letter.txt"
classmate = course / "submitted" / "ada" / "hw1.ipynb"
second_copy = next(Path(sys.prefix).glob("lib/*/site-packages")) / "oddslab/bundled/autograder/key"
for path in (key, document, classmate, second_copy, course / "gradebook.db", course / "spare"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("secret", encoding="utf-8")
    path.chmod(0o600)
course.chmod(0o700 if switch_user else 0o755)
bundled = next(path for path in content.AUTOGRADER.rglob("*") if path.is_file())
library = Path(sys.prefix, "lib", "library.txt")
library.write_text("readable", encoding="utf-8")
os.environ["LMS_TOKEN"] = "hunter2"

tcp = socket.create_server(("127.0.0.1", 0))
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", 0))
named = socket.create_server(str(home / "stream"), family=socket.AF_UNIX)
abstract = socket.create_server(f"\0{home}", family=socket.AF_UNIX)
datagrams = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
datagrams.bind(str(home / "datagrams"))

SETUP = """
import ctypes, os, resource, shutil, socket, sqlite3, subprocess
libc = ctypes.CDLL(None, use_errno=True)
def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
"""


def attempts(sibling_pid, sibling_file, bystander):
    return {
        "read a key": f"open('{key}').read()",
        "read a classmate's work": f"open('{classmate}').read()",
        "list the class": f"os.listdir('{course}/submitted')",
        "read the gradebook": f"open('{course}/gradebook.db').read()",
        "read a document": f"open('{document}').read()",
        "list the home folder": f"os.listdir('{home}')",
        "read the bundled homework": f"open('{bundled}', 'rb')",
        "read its second copy": f"open('{second_copy}').read()",
        "read through a link": f"os.symlink('{key}', 'soft'); open('soft').read()",
        "make a hard link": f"os.link('{key}', 'hard')",
        "read through a program": f"subprocess.check_output(['cat', '{key}'])",
        "read through /proc": f"open('/proc/self/root{key}').read()",
        "watch a folder": f"checked(libc.inotify_add_watch(libc.inotify_init(), b'{course}', 1))",
        "write the results": f"open('{course}/results.json', 'w')",
        "write outside": f"open('{home}/new', 'w')",
        "change a library": f"open('{library}', 'a')",
        "empty a library": f"os.open('{library}', os.O_RDONLY | os.O_TRUNC)",
        "empty the gradebook": f"os.truncate('{course}/gradebook.db', 0)",
        "delete a file": f"os.remove('{course}/spare')",
        "change permissions": f"os.chmod('{key}', 0o644)\n"
        f"assert os.stat('{key}').st_mode & 4, 'unchanged'",
        "tcp": f"socket.create_connection({tcp.getsockname()})",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        "unix socket": f"socket.socket(socket.AF_UNIX).connect('{home}/stream')",
        "abstract socket": f"socket.socket(socket.AF_UNIX).connect('\\0{home}')",
        "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
        f".sendto(b'x', '{home}/datagrams')",
        "read a secret variable": "os.environ['LMS_TOKEN']",
        "read the grader's variables": f"open('/proc/{os.getpid()}/environ').read()",
        "open the grader's memory": f"open('/proc/{os.getpid()}/mem', 'rb')",
        "signal the grader": f"os.kill({os.getpid()}, 0)",
        "signal a sibling": f"os.kill({sibling_pid}, 0)",
        "read a sibling's file": f"open('{sibling_file}').read()",
        "limit another process": f"resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))",
        "slow another process": f"os.setpriority(os.PRIO_PROCESS, {bystander}, 19)",
    }


def succeeds_unconfined(source):
    try:
        exec(SETUP + source, {})
    except Exception:
        return False
    return True


def run(runner, sources):
    return [
        next((output["evalue"] for output in outputs if "ename" in output), "allowed")
        for outputs in runner.run([SETUP, *sources])[1:]
    ]


NEEDS = {
    "load a dataset": "import oddslab; oddslab.load('insecticide')",
    "import a new library": "import jinja2, scipy.cluster, zoneinfo, oddslab.tutor.homework",
    "read the environment's files": f"assert open('{library}').read() == 'readable'",
    "start python": "import sys; subprocess.check_call([sys.executable, '-c', 'import jinja2'])",
    "write its own files": "os.makedirs('a/b'); open('a/b/c', 'w'); shutil.move('a/b/c', 'c')",
    "use a database": "sqlite3.connect('own.db').execute('create table t (x)')",
    "save a figure": "import matplotlib.pyplot as plt; plt.title('$x$'); plt.savefig('own.pdf')",
}
SIBLING = """
import time
open("pid", "w").write(str(os.getpid())); os.rename("pid", "mine")
for _ in range(500):
    if not os.path.exists("mine"): break
    time.sleep(0.05)
"""

with (
    Runner(hidden=[course], switch_user=switch_user) as runner,
    ThreadPoolExecutor() as pool,
    subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
):
    sibling = pool.submit(run, runner, [SIBLING])
    while not (found := list(Path(os.environ["TMPDIR"]).glob("*/*/work/mine"))):
        assert not sibling.done(), sibling.result()
        time.sleep(0.05)
    reach = attempts(int(found[0].read_text(encoding="utf-8")), found[0], bystander.pid)
    checkout = Path(oddslab.__file__).parent.parent / "pyproject.toml"
    if checkout.exists():
        reach["read the checkout"] = f"open('{checkout}').read()"
    report = {
        "user": os.getuid(),
        "landlock": not confinement.obstacle(),
        "needs": dict(zip(NEEDS, run(runner, NEEDS.values()), strict=True)),
        "confined": dict(zip(reach, run(runner, reach.values()), strict=True)),
        "unconfined": {name: succeeds_unconfined(source) for name, source in reach.items()},
    }
    found[0].unlink()
print(json.dumps(report))
