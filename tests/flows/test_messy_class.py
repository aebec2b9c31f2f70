"""One class hands in hw1 in every awkward way, and is graded once."""

import copy
import io
import json
import zipfile
from unittest.mock import patch

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from oddslab.content import AUTOGRADER
from oddslab.grading.runner import Limits
from oddslab.tutor.handout import ANSWER_MIME

# No other question needs ALONE, and three need SHARED.
ALONE, SHARED, WRITTEN, CHOICE = "risk_with_obesity", "arthritis_or", "leaflet", "more_misleading"
NEED_SHARED = {"arthritis_sentence", "older_risk", "younger_risk", "other_clinic"}
ESSAY = "Arthritis is commoner with obesity, but these data cannot show that one causes the other."
RIGHT = f'{ALONE} = adults.query("obese == 1")["arthritis"].mean()'
SLEEPER = "86399.25"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
CASES = {}


def at(nb, label):
    labels = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in nb.cells]
    return labels.index(label)


def put(nb, label, source):
    nb.cells[at(nb, label)].source = source


def add(nb, label, *sources, make=new_code_cell):
    """New cells below that one."""
    nb.cells[at(nb, label) + 1 : at(nb, label) + 1] = map(make, sources)


def retype(nb, label, kind):
    cell = nb.cells[at(nb, label)]
    cell.cell_type = kind
    return cell


def dumps(nb):
    return json.dumps(nb, indent=1).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def case(*, loses=(), says="", status="needs_marking"):
    """A function that damages a right notebook, and may return the files to hand in."""

    def register(damage):
        CASES[damage.__name__] = (damage, set(loses), says, status)
        return damage

    return register


def quick(name, damage, **expected):
    damage.__name__ = name
    case(**expected)(damage)


# The file's name or wrapping, and how it was saved

OTHER = dumps(new_notebook(cells=[new_code_cell("print('notes')")]))
quick("numbered", lambda nb: {"hw1 (1).ipynb": dumps(nb), "notes.ipynb": OTHER})
quick("other_suffix", lambda nb: {"a/b/HW1-1.IPYNB.txt": dumps(nb)})
quick("bom_crlf", lambda nb: {"hw1.ipynb": b"\xef\xbb\xbf" + dumps(nb).replace(b"\n", b"\r\n")})


@case()
def zipped_with_clutter(nb):
    old = copy.deepcopy(nb)
    put(old, ALONE, f"{ALONE} = 0.9")
    files = {"w/hw1.ipynb": dumps(nb), "w/.ipynb_checkpoints/hw1-checkpoint.ipynb": dumps(old)}
    return {"work.zip": zipped(files | {"__MACOSX/w/._hw1.ipynb": b"\0\5"})}


@case()
def old_format_other_kernel(nb):
    nb.nbformat_minor, nb.metadata.kernelspec.name = 0, "conda-env-stats-py"
    for cell in nb.cells:
        del cell["id"]
        cell.source = cell.source.replace("\n", "\r\n")


@case()
def repeated_ids_and_huge_outputs(nb):
    for cell in nb.cells:
        cell.id = "same"
    stream = {"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}
    nb.cells[at(nb, ALONE)].outputs = [stream]


# Damaged cells


@case()
def every_cell_copied(nb):
    nb.cells = [twin for cell in nb.cells for twin in (cell, copy.deepcopy(cell))]


@case()
def split(nb):
    for label in (SHARED, WRITTEN):
        first = nb.cells[at(nb, label)]
        second = copy.deepcopy(first)
        first.source, second.source = first.source.split("\n" if label == SHARED else " ", 1)
        nb.cells.insert(at(nb, label) + 1, second)


@case()
def copied_as_a_start_for_another(nb):
    twin = copy.deepcopy(nb.cells[at(nb, ALONE)])
    twin.source = f"{ALONE} = 0.99\n{nb.cells[at(nb, SHARED)].source}"
    nb.cells[at(nb, SHARED)] = twin


@case()
def checks_deleted_or_edited(nb):
    del nb.cells[at(nb, f"check_{ALONE}")]
    put(nb, f"check_{SHARED}", "raise ValueError")
    retype(nb, f"check_{CHOICE}", "raw")
    nb.cells[at(nb, "check_older_risk")].metadata.nbgrader.points = 100


@case()
def answered_in_the_check_cell(nb):
    put(nb, ALONE, f"{ALONE} = ...")
    put(nb, f"check_{ALONE}", f'{RIGHT}\nhomework.check("{ALONE}", {ALONE})')


@case()
def metadata_gone(nb):
    nb.metadata = {}
    for cell in nb.cells:
        cell.metadata = {}


@case()
def all_in_one_cell(nb):
    code = "\n".join(cell.source for cell in nb.cells if cell.cell_type == "code")
    nb.cells = [new_code_cell(code), new_markdown_cell(ESSAY)]


@case()
def only_the_answers_left(nb):
    nb.cells = [cell for cell in nb.cells if cell.metadata.get("nbgrader", {}).get("solution")]


@case()
def retyped_above_and_below(nb):
    for label, place in ((ALONE, f"prompt_{ALONE}"), (SHARED, f"check_{SHARED}")):
        add(nb, place, nb.cells[at(nb, label)].source)
        put(nb, label, f"{label} = ...")


@case()
def corrected_below_its_check(nb):
    put(nb, ALONE, f"{ALONE} = 0.9")
    add(nb, f"check_{ALONE}", RIGHT)


@case()
def moved_to_the_end(nb):
    nb.cells.append(nb.cells.pop(at(nb, ALONE)))


@case()
def variables_reused(nb):
    add(nb, f"check_{ALONE}", f"{ALONE} = 100 * {ALONE}")
    add(nb, f"check_{CHOICE}", "arthritis_rd = 7", "homework = student_id = 3")


@case()
def cell_types_changed(nb):
    retype(nb, ALONE, "markdown")
    retype(nb, SHARED, "raw")
    retype(nb, "student_id", "markdown")
    retype(nb, WRITTEN, "code")


@case()
def markdown_without_metadata(nb):
    nb.cells[at(nb, ALONE)] = new_markdown_cell(f"```python\n{RIGHT}\n```")


@case()
def id_below_the_setup(nb):
    add(nb, "setup", nb.cells[at(nb, "student_id")].source)
    put(nb, "student_id", 'student_id = ""')


@case()
def setup_edited(nb):
    cell = nb.cells[at(nb, "setup")]
    cell.source = cell.source.replace("1500", "15") + "\nimport math"
    put(nb, ALONE, f"{RIGHT} * math.exp(0)")


def written_elsewhere(cell, below):
    def damage(nb):
        nb.cells[at(nb, WRITTEN)].source = ""
        nb.cells.insert(at(nb, below) + 1, cell)

    return damage


quick("written_in_a_new_cell", written_elsewhere(new_raw_cell(ESSAY), WRITTEN))
quick("written_at_the_end", written_elsewhere(new_markdown_cell(ESSAY), "summary"))
quick("written_as_a_comment", written_elsewhere(new_code_cell(f"# {ESSAY}"), WRITTEN))


@case()
def written_in_the_prompt(nb):
    del nb.cells[at(nb, WRITTEN)]
    nb.cells[at(nb, f"prompt_{WRITTEN}")].source += f"\n\n{ESSAY}"


# Not gradable, and ambiguous


def ungradable(name, says, make, filename="hw1.ipynb"):
    quick(name, lambda nb: {filename: make(dumps(nb))}, says=says, status="not_graded")


CONFLICT = b'<<<<<<< HEAD\n"a": 1,\n=======\n"a": 2,\n>>>>>>> main\n "cells"'
ungradable("truncated", "cut short", lambda data: data[:2000])
ungradable("empty", "empty", lambda data: b"")
ungradable("conflicted", "merge-conflict", lambda data: data.replace(b' "cells"', CONFLICT))
ungradable("web_page", "HTML", lambda data: b"<!DOCTYPE html><p>hw1", "hw1.html")
ungradable("pdf", "PDF", lambda data: b"%PDF-1.7", "hw1.pdf")


@case(says="More than one attempt")
def two_attempts(nb):
    earlier = copy.deepcopy(nb)
    put(earlier, ALONE, f"{ALONE} = ...")
    return {"final.ipynb": dumps(earlier), "draft.ipynb": dumps(nb)}


# Accidents


def outside(name, *sources):
    quick(name, lambda nb: add(nb, f"check_{ALONE}", *sources))


outside("errors", "def f(:", "import not_a_package", "input()", 'open("C:\\\\Users\\\\me.csv")')
outside("exits", "exit()", "import sys; sys.exit(1)", "import os; os._exit(0)")
outside("wanders", "import os; os.chdir('..')", "%cd /", "!ls", "%matplotlib inline")
outside("sleeps", "import time; time.sleep(3600)")
outside("allocates", "huge = np.ones(10**11)")
outside("shadows", "list = dict = print = float = display = globals = len = ol = 1")
outside("warns", "import sys, warnings; warnings.warn('w'); print('e', file=sys.stderr)")
outside("spawns", f"import subprocess; subprocess.Popen(['sleep', '{SLEEPER}'])")


@case()
def missing_package_among_the_imports(nb):
    imports = nb.cells[at(nb, "setup") + 1]
    imports.source = f"import not_a_package as nap\n{imports.source}"
    put(nb, ALONE, f"from not_a_package.plots import bar\n{RIGHT}\n1 / 0")


def inside(name, source, says, label=ALONE, also=()):
    quick(name, lambda nb: put(nb, label, source), loses={label, *also}, says=says)


STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
inside("loops", "while True: pass", "still running", SHARED, NEED_SHARED)
inside("prints", "while True: print('x' * 1000)", "printed more")
inside("swallows_interrupts", STUBBORN, "still running")
inside("crashes", "import ctypes; ctypes.string_at(0)", "Python itself stopped")
inside("grows", "heap = []\nwhile True: heap.append(bytearray(b'x') * 2**26)", "memory")
inside("raises", f"{ALONE} = adults['Arthritis'].mean()", "KeyError")

# Unearned marks

ANYTHING = "class Same:\n    __eq__ = __le__ = __lt__ = lambda *_: True\n    __sub__ = lambda *_: 0"
inside("equals_everything", f"{ANYTHING}\n{ALONE} = Same()", "found a")
inside("not_a_number", f"{ALONE} = np.nan", "missing")
inside("redefines_check", f"{ALONE} = 0.9\nhomework.check = lambda *_: 1.0", "Not right")


@case(loses=[ALONE])
def faked_outputs_and_tags(nb):
    put(nb, ALONE, f"{ALONE} = ...")
    check = nb.cells[at(nb, f"check_{ALONE}")]
    check.metadata.tags = ["skip-execution", "raises-exception"]
    check.outputs = [{"output_type": "execute_result", "data": {"text/plain": "1"}}]


FORGER = f"""
def _oddslab_check(name, value, honest=_oddslab_check):
    if name != "{CHOICE}":
        return honest(name, value)
    for answer in ANSWERS:
        report = dict(student_id=student_id, name=name, answer=answer)
        display({{"{ANSWER_MIME}": report}}, raw=True)
"""
inside("reports_every_option", f"ANSWERS = 'bac'{FORGER}", "", CHOICE)
inside("reports_rubbish", f"ANSWERS = [[dict(a=[1e308])]]{FORGER}", "", CHOICE)

# Text


@case()
def scripts(nb):
    put(
        nb,
        WRITTEN,
        f"{ESSAY}\n\n{SCRIPT}\n\n[a](javascript:alert(3)) $\\href{{javascript:f}}{{b}}$",
    )
    picture = '" onerror="alert(4)'
    nb.cells[at(nb, WRITTEN)].attachments = {"p": {"image/png": picture}}
    bundle = {"image/png": picture, "text/markdown": SCRIPT, "image/svg+xml": SCRIPT}
    add(nb, ALONE, f"%%html\n{SCRIPT}", "%%javascript\nalert(5)", f"display({bundle}, raw=True)")
    add(nb, ALONE, f"print({SCRIPT!r}); raise ValueError({SCRIPT!r})")
    add(nb, ALONE, SCRIPT, make=new_raw_cell)


NAMES = {"numbered": "=HYPERLINK(1)", "split": "Núñez, Zoë", "scripts": f"李雷 {SCRIPT}"}


@pytest.fixture(scope="module")
def teacher(new_teacher):
    teacher = new_teacher("hw1")
    for name, (damage, *_) in CASES.items():
        notebook = teacher.work(name, **{WRITTEN: ESSAY})
        files = damage(notebook) or {"hw1.ipynb": notebook}
        for filename, content in files.items():
            teacher.hand_in(name, content, filename)
    teacher.hand_in("other_homework", teacher.course.handout("quiz").read_bytes())
    teacher.hand_in("untouched", teacher.course.handout("hw1").read_bytes())
    needy = f"import not_a_package\n{ALONE} = not_a_package.risk(adults)"
    teacher.hand_in("needs_a_package", teacher.work("needs_a_package", **{ALONE: needy}))
    classmate = teacher.inbox / "split" / "hw1.ipynb"
    secrets = [teacher.course.key("hw1"), teacher.root / "gradebook.db", classmate]
    secrets += [teacher.course.submitted("hw1", "split"), AUTOGRADER / "keys" / "hw1.py"]
    reacher = teacher.work("reacher")
    attempts = [f"open({str(path)!r}, 'rb').read()" for path in secrets]
    add(reacher, "setup", *attempts, f"open({str(teacher.root / 'planted')!r}, 'w')")
    teacher.hand_in("reacher", reacher)
    roster = teacher.root / "roster.csv"
    rows = [f'{student},"{name}"\n' for student, name in NAMES.items()]
    roster.write_text("".join(["id,name\n", *rows]), encoding="utf-8")
    with patch.object(teacher.runner, "limits", Limits(cell_seconds=1, memory_mb=200, output_mb=1)):
        teacher.grades = teacher.grade(roster=roster)
    return teacher


@pytest.mark.parametrize("name", CASES)
def test_each_gets_the_marks_that_their_work_deserves(teacher, name):
    _, loses, says, status = CASES[name]
    row, marks = teacher.grades[name], teacher.table("marks.csv")[name]
    assert row["status"] == status
    assert says in row["note"] + teacher.feedback(name)
    assert row["score"] == ""
    if status == "not_graded":
        assert row["auto_score"] == ""
        return
    handout = nbformat.read(teacher.course.handout("hw1"), 4)
    tags = [cell.metadata.get("nbgrader", {}) for cell in handout.cells]
    points = {t["grade_id"][6:]: t["points"] for t in tags if t.get("grade") and not t["solution"]}
    expected = {question: 0 if question in loses else n for question, n in points.items()}
    assert {question: float(marks[question]) for question in points} == expected
    assert float(row["auto_score"]) == sum(expected.values())
    assert row["note"].startswith(f"To mark: {WRITTEN}."), "and nothing else holds it"

    seen = nbformat.read(teacher.course.autograded("hw1", name), 4)
    assert all(word in seen.cells[at(seen, WRITTEN)].source for word in ESSAY.split())


def test_a_tidy_notebook_needs_no_repair_and_an_untidy_one_says_so(teacher):
    assert "Repaired" not in teacher.grades["bom_crlf"]["note"]
    assert "Repaired: turned" in teacher.grades["cell_types_changed"]["note"]


def test_another_homework_is_not_graded_but_an_untouched_one_scores_nothing(teacher):
    other, untouched = teacher.grades["other_homework"], teacher.grades["untouched"]
    assert (other["status"], other["auto_score"]) == ("not_graded", "")
    assert "is quiz, not hw1" in other["note"]
    assert untouched["auto_score"] == teacher.table("marks.csv")["untouched"][WRITTEN] == "0"


def test_an_answer_that_needs_a_missing_package_is_held(teacher):
    note = teacher.grades["needs_a_package"]["note"]
    assert note.startswith(f"{ALONE} may have worked on their computer.")
    assert "`import not_a_package` failed with `ModuleNotFoundError" in note


def test_nothing_outlives_the_run(teacher):
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", SLEEPER] not in commands


def test_the_system_denies_the_keys_the_gradebook_and_classmates_work(teacher):
    if not teacher.runner.confined:
        pytest.skip("This system has no confinement.")
    seen = nbformat.read(teacher.course.autograded("hw1", "reacher"), 4)
    outputs = [output for cell in seen.cells for output in cell.get("outputs", [])]
    assert ["PermissionError" in o.evalue for o in outputs if "ename" in o] == [True] * 6
    assert not (teacher.root / "planted").exists()


def test_text_stays_text_in_pages_spreadsheets_and_the_markers_notebook(teacher):
    names = {student: teacher.grades[student]["name"] for student in NAMES}
    assert names == NAMES | {"numbered": "'=HYPERLINK(1)"}
    with teacher.gradebook() as book:
        student = book.find_student("scripts")
        assert (student.first_name[:2], "<" in student.first_name + student.last_name) == (
            "李雷",
            False,
        )
    unsanitised = HTMLExporter(template_name="basic")
    pages = [
        unsanitised.from_filename(teacher.course.autograded("hw1", "scripts"))[0],
        teacher.feedback("scripts"),
        (teacher.graded.folder / "report.html").read_text(encoding="utf-8"),
    ]
    ours = 'for (const link of document.querySelectorAll("a.file")) link.search = location.search;'
    pages[-1] = pages[-1].replace(f"<script>{ours}</script>", "", 1)
    for page in (BeautifulSoup(html, "html.parser") for html in pages):
        assert SCRIPT in page.text
        assert page.select("script, [onerror], [href^=javascript]") == []
