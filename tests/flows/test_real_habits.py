"""A class treats hw2, whose answers build on one fit, as people really treat notebooks."""

import copy
import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from oddslab.authoring.new_course import build_missing, create_course
from oddslab.tutor.handout import ANSWER_MIME, grade_id

ESSAY = "Far households switched less often, though other things may well explain that gap."
# No other question needs ALONE.
ALONE, WRITTEN = "stayed_intercept", "reply"
COLAB = """!pip install -q oddslab not-a-package
from google.colab import drive
drive.mount("/content/drive")
%load_ext google.colab.data_table
%not_a_magic
"""
CASES = {}


def case(*loses, held=""):
    """A function that changes a right notebook. Its name is its student's id."""

    def register(change):
        CASES[change.__name__] = (change, set(loses), held)

    return register


def cell(nb, label):
    return next(cell for cell in nb.cells if grade_id(cell) == label)


def below(nb, label, *cells):
    place = nb.cells.index(cell(nb, label)) + 1
    nb.cells[place:place] = [new_code_cell(c) if isinstance(c, str) else c for c in cells]


def imports(nb):
    return nb.cells[nb.cells.index(cell(nb, "setup")) + 1]


def merge(nb):
    code = "\n\n".join(cell.source for cell in nb.cells if cell.cell_type == "code")
    nb.cells = [new_code_cell(code, metadata=cell(nb, "far_or").metadata), cell(nb, WRITTEN)]
    return nb.cells[0]


def require_id(nb, student_id):
    """Stands for a number that was read off the screen: it is right on that id's sample alone."""
    cell(nb, ALONE).source += f"\n{ALONE} += homework.student_id != {student_id!r}"


def last_run_as(nb, student_id):
    report = {"student_id": student_id, "name": ALONE, "answer": 0.1}
    output = {"output_type": "display_data", "data": {ANSWER_MIME: report}, "metadata": {}}
    cell(nb, f"check_{ALONE}").outputs = [output]


@case()
def colab(nb):
    nb.nbformat_minor, nb.metadata = 0, {"colab": {"provenance": []}}
    imports(nb).source = COLAB + imports(nb).source
    cell(nb, "student_id").source = f"#@title My id\n{COLAB}student_id = 'colab' #@param"
    for each in nb.cells:
        each.metadata |= {"id": each.pop("id"), "outputId": "0", "colab": {"height": 9}}
        each.source = each.source.splitlines(keepends=True)


@case()
def formatted_on_save_then_merged(nb):
    setup = cell(nb, "setup")
    call = setup.source.replace("homework(", "homework(\n    ").replace("})\n", "},\n)\n")
    setup.source = call.replace("'", '"')
    merge(nb)


@case()
def own_files_among_the_answers(nb):
    imports(nb).source = f'import os\nos.chdir("C:/Users/me")\n{imports(nb).source}'
    slope = cell(nb, "far_slope")
    slope.source = f'households.to_csv("/Users/me/wells.csv")\ninput("Go?")\n{slope.source}'
    cell(nb, "far_z").source = "%%time\nopen('notes.txt')\n" + cell(nb, "far_z").source


@case(ALONE)
def a_real_error_still_stops_its_cell(nb):
    cell(nb, ALONE).source = f"misspelt + 1\n{cell(nb, ALONE).source}"


@case(ALONE)
def merged_with_a_syntax_error(nb):
    cell(nb, ALONE).source = f"{ALONE} = (1 +"
    merge(nb)


@case(ALONE)
def merged_with_a_blank_and_a_name_reused(nb):
    cell(nb, ALONE).source = f"{ALONE} = ...\nround({ALONE}, 2)"
    cell(nb, "households_needed").source += "\nfar_or = 7"
    merge(nb)


@case()
def merged_with_the_essay_as_a_comment(nb):
    below(nb, WRITTEN, f"# {ESSAY}\nprint(far_or)")
    nb.cells = [merge(nb)]


@case()
def essay_in_a_variable(nb):
    cell(nb, WRITTEN).source = ""
    below(nb, "far_se", f"share = 1 / 2\n{WRITTEN} = {ESSAY!r}")


@case()
def essay_as_a_comment_on_another_answer(nb):
    cell(nb, WRITTEN).source = ""
    cell(nb, "far_se").source += f"\n# {ESSAY}"


@case()
def magics(nb):
    for label, magic in {"far_slope": "%%time", "far_se": "%%capture out"}.items():
        cell(nb, label).source = f"{magic}\n{cell(nb, label).source}"
    cell(nb, "far_or").source = "%time far_or = np.exp(far_slope)"
    below(nb, "check_far_or", "%%timeit -n1 -r1\nfar_or = 3", "%%bash\nfar_z=3", "np.exp?")
    nb.cells[:0] = [new_code_cell("%reset -f")]
    nb.cells.append(new_code_cell("%reset -f"))


@case()
def typed_above_the_stub_and_into_the_call(nb):
    cell(nb, "far_se").source += "\nfar_se = ..."
    cell(nb, f"check_{ALONE}").source = f'homework.check("{ALONE}", -model.params.iloc[0])'
    cell(nb, ALONE).source = f"{ALONE} = ..."


@case()
def typed_in_the_last_cell_and_in_a_prompt(nb):
    cell(nb, "summary").source += f"\n{cell(nb, 'far_sentence').source}"
    cell(nb, "far_sentence").source = ""
    cell(nb, f"prompt_{ALONE}").source += f"\n```python\n{cell(nb, ALONE).source}\n```"
    cell(nb, ALONE).source = f"{ALONE} = ..."


@case()
def names_reused_and_data_spoilt_afterwards(nb):
    below(nb, "check_far_or", "homework = 'done'")
    spoil = "households.query('far == 1', inplace=True)\nol = np = pd = None\ndel far_or"
    below(nb, "check_households_needed", spoil)


@case()
def builtins_shadowed_at_the_top(nb):
    nb.cells[:0] = [new_code_cell("filter = str = globals = 5")]
    cell(nb, "far_z").source += " * filter / 5"
    below(nb, "check_far_z", "def filter(number):\n    return 1")
    cell(nb, ALONE).source += f"\n{ALONE} *= filter(0)"


@case()
def wrong_form_put_right_in_the_call(nb):
    cell(nb, ALONE).source = f"{ALONE} = -model.params"
    cell(nb, f"check_{ALONE}").source = f'homework.check("{ALONE}", {ALONE}["Intercept"])'


@case("households_needed")
def data_filtered_before_an_answer(nb):
    below(nb, "check_pilot_interval", "households.drop(households.index[500:], inplace=True)")


@case()
def homework_renamed(nb):
    for each in nb.cells:
        each.source = re.sub(r"\bhomework(?=\.[a-z]| = )", "hw", each.source)
    cell(nb, "far_slope").source = "assert hw.data\n" + cell(nb, "far_slope").source


@case()
def blank_handout_pasted_below(nb):
    blank = copy.deepcopy(nb.cells)
    for each in blank:
        if each.metadata.get("nbgrader", {}).get("solution"):
            stub = '""' if grade_id(each) == "student_id" else "..."
            each.source = f"{grade_id(each)} = {stub}" * (each.cell_type == "code")
    nb.cells += blank


@case()
def id_a_number(nb):
    cell(nb, "student_id").source = "student_id = 20260001"
    require_id(nb, "20260001")


@case()
def id_a_number_lower_down(nb):
    cell(nb, "student_id").source = "student_id = ..."
    below(nb, "check_far_or", "student_id=20260002  # mine")
    require_id(nb, "20260002")


@case()
def id_in_the_call(nb):
    cell(nb, "student_id").source = 'student_id = ""'
    cell(nb, "setup").source = cell(nb, "setup").source.replace("student_id", '"id_in_the_call"')
    require_id(nb, "id_in_the_call")


@case()
def id_deleted_after_running(nb):
    nb.cells.remove(cell(nb, "student_id"))
    last_run_as(nb, "id_deleted_after_running")
    require_id(nb, "id_deleted_after_running")


@case(held="left blank")
def id_deleted(nb):
    nb.cells.remove(cell(nb, "student_id"))


@case(ALONE, held="last run with the id “mistyped”")
def id_corrected_without_rerunning(nb):
    last_run_as(nb, "mistyped")
    require_id(nb, "mistyped")


@case()
def id_corrected_and_all_in_code(nb):
    last_run_as(nb, "mistyped")


@case()
def answers_in_new_cells_under_headings(nb):
    for label in ("far_slope", "far_se", "far_sentence"):
        below(nb, label, new_markdown_cell("### My working"), cell(nb, label).source)
        nb.cells.remove(cell(nb, label))


@pytest.fixture(scope="module")
def teacher(new_teacher):
    teacher = new_teacher("hw2")
    build_missing(create_course(teacher.root, ["hw2"]))
    for name, (change, *_) in CASES.items():
        notebook = teacher.work(name, **{WRITTEN: ESSAY})
        change(notebook)
        teacher.hand_in(name, notebook)
    source = nbformat.read(teacher.course.source("hw2"), 4)
    cell(source, "student_id").source = cell(source, "student_id").source.replace('""', '"source"')
    teacher.hand_in("source", json.dumps(source).encode())
    teacher.grades = teacher.grade()
    return teacher


@pytest.mark.parametrize("name", [*CASES, "source"])
def test_each_gets_the_marks_that_their_work_deserves(teacher, name):
    _, loses, held = CASES.get(name, (None, set(), ""))
    handout = nbformat.read(teacher.course.handout("hw2"), 4)
    checks = [c for c in handout.cells if grade_id(c).startswith("check_")]
    points = {grade_id(c).removeprefix("check_"): c.metadata.nbgrader.points for c in checks}
    marks, note = teacher.table("marks.csv")[name], teacher.grades[name]["note"]
    assert {q: float(marks[q]) for q in points} == points | dict.fromkeys(loses, 0)
    assert held in note if held else note.startswith(f"To mark: {WRITTEN}.")
    seen = nbformat.read(teacher.course.autograded("hw2", name), 4)
    assert ("Each" if name == "source" else ESSAY) in cell(seen, WRITTEN).source
