"""Building and auditing a homework, on the smallest master that there can be."""

import pytest

from oddslab.authoring.audit import audit
from oddslab.authoring.handouts import build_homework
from oddslab.tutor.keys import BrokenKeyError, load_key
from oddslab.tutor.masters import BrokenMasterError

MASTER = """
```python
student_id = ""
```

**Task.** What share switched?

```python task="share"
### BEGIN SOLUTION
share = wells["switched"].mean()
### END SOLUTION
```
"""
KEY = """
from oddslab.tutor import kinds as ask
SAMPLES = {"wells": ask.Sample("wells", ["switched"], rows=200)}
def questions(wells):
    group = ask.Group(int(wells["switched"].sum()), 200)
    return {"share": ask.risk(group)}
"""


def faults(folder, master=MASTER, key=KEY):
    (folder / "quiz.md").write_text(master)
    (folder / "quiz.py").write_text(key)
    key = load_key(folder / "quiz.py")
    return audit(build_homework(folder / "quiz.md", key, "seed"), key, "seed", ["a", "b", "c"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('task="share"', 'task="shar"', 'one cell marked task="share"'),
        ("### END SOLUTION\n", "", "task 'share'"),
        ("**Task.** ", "", "must come as a pair"),
        ("student_id", "student", "student_id"),
        ('task="share"', 'task="shar"', "Its tasks are: shar"),
        ("**Task.**", "**Task:**", 'task="share" is on its own'),
        ("**Task.**", "**Task.** Why?\n\n**Task.**", "“Why?"),
        ("SOLUTION\n```", "SOLUTION\n```\n\n**Task.** Why?", "“Why.” is on its own"),
        ('student_id = ""', 'student_id = "me"', "must hold only"),
        ('student_id = ""', 'student_id = ""\nimport numpy', "must hold only"),
    ],
)
def test_a_fault_in_a_master_is_named(tmp_path, old, new, message):
    with pytest.raises(BrokenMasterError, match=message):
        faults(tmp_path, master=MASTER.replace(old, new))


def test_the_audit_passes_a_sound_homework_and_finds_a_wrong_solution(tmp_path):
    assert faults(tmp_path) == []
    (fault,) = faults(tmp_path, master=MASTER.replace("mean()", "sum()"))
    assert "share: the key doesn't accept the worked solution" in fault and "3 of 3" in fault


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("questions(wells)", "questions(data)", r"def questions\(wells\):"),
        ("return {", "asked = {", "must end with: return"),
        ("ask.risk(group)", "ask.Written('Says why')", "a rubric with points"),
        ("ask.risk(group)", "ask.Written({'Says why': '1'})", "0 or more, and not '1'"),
        ("ask.risk(group)", "ask.risk(group).but(points=-1)", "0 or more, and not -1"),
    ],
)
def test_a_fault_in_a_key_is_named(tmp_path, old, new, message):
    with pytest.raises(BrokenKeyError, match=message):
        faults(tmp_path, key=KEY.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('wells["switched"].mean()', "0.001", "The solution gives “0.001”, and the key “0."),
        ("share = ", "share = 1 - ", "A student would be told: It looks as if"),
        ("share = ", "share = 'a' or ", "is text"),
        ("share = ", "shar = ", "must assign the variable `share`"),
        ("**Task.**", "```python\nopen('no.csv')\n```\n\n**Task.**", "directory: 'no.csv'"),
    ],
)
def test_the_audit_says_how_a_solution_is_wrong(tmp_path, old, new, message):
    (fault,) = faults(tmp_path, master=MASTER.replace(old, new))
    assert message in fault


def test_the_audit_finds_a_mistake_that_would_earn_the_mark(tmp_path):
    near = "ask.risk(group).also({'other-group': group.risk * 1.0005})"
    (fault,) = faults(tmp_path, key=KEY.replace("ask.risk(group)", near))
    assert "'other-group' gives the right answer for 3 of 3" in fault


def test_the_audit_finds_a_handout_that_depends_on_the_sample(tmp_path):
    varying = "ask.risk(group).but(points=group.events)"
    (fault,) = faults(tmp_path, key=KEY.replace("ask.risk(group)", varying))
    assert "depend on the sample" in fault
