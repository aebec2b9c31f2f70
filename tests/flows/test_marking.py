"""Markers work in a real browser, and their files go through `oddslab grade`."""

import csv

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

KEY, MASTER = "keys/quiz.py", "masters/quiz.md"
LINES = ["Mentions confounding", "Mentions chance", "Says what follows"]
# The rubric lines that each student's answer meets.
MEETS = {"ada": "123", "bo": "13", "cy": "", "di": "2", "ed": "12", "flo": "3"}


@pytest.fixture
def teacher(teacher):
    rubric = repr(dict.fromkeys(LINES, 1))
    teacher.edit(KEY, '{"Mentions confounding by unmeasured things": 3}', rubric)
    return teacher


class Marker:
    """Someone at a laptop of their own, with no network."""

    def __init__(self, browser, teacher, name, file="marking.html"):
        self.folder = teacher.root / "results" / "quiz"
        laptop = browser.new_context(viewport={"width": 1366, "height": 650}, offline=True)
        self.page = laptop.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto((self.folder / file).as_uri())
        self.type(f"{name}\n")

    def type(self, keys):
        self.page.keyboard.type(keys)

    def save(self):
        with self.page.expect_download() as download:
            self.type("s")
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        return path


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


def entered(teacher, student):
    with teacher.gradebook() as book:
        place = ("essay", "quiz", "quiz", student)
        grade = book.find_grade(*place)
        return grade.manual_score, book.find_comment(*place).comment, grade.needs_manual_grade


def test_two_markers_mark_their_shares_by_keyboard_and_every_mark_arrives(teacher, browser):
    for student in MEETS:
        teacher.hand_in(student, teacher.work(student, essay=f"I am {student}"))
    roster = teacher.root / "roster.csv"
    roster.write_text("\n".join(["username", *MEETS]))
    output = teacher.cli("grade", "quiz", teacher.inbox, "--roster", roster, "--shares", 2).output
    assert "marking-2.html" in output
    assert LINES[0] not in teacher.feedback("ada")

    commented, files = set(), []
    for name, file in {"Ann": "marking-1.html", "Bo": "marking-2.html"}.items():
        marker = Marker(browser, teacher, name, file)
        assert (marker.folder / file).read_text(encoding="utf-8").count("I am ") == 3
        for turn in range(3):
            student = marker.page.inner_text("#answer").split()[-1]
            for part in ("#answer", "#rubric", "#values", "#comment"):
                expect(marker.page.locator(part)).to_be_in_viewport(ratio=1)
            marker.type(MEETS[student] or "0")
            if name == "Ann" and turn < 2:
                commented.add(student)
                marker.type("q" if turn else "cSay *why*.")
            if name == "Ann" and turn == 0:
                marker.page.reload()  # In the middle of a comment.
            else:
                marker.type("\n")
        expect(marker.page.locator("#progress")).to_have_text("3 of 3 marked")
        files.append(marker.save())

    grades = teacher.grade()
    with (marker.folder / "roster-marks.csv").open(encoding="utf-8-sig") as file:
        imported = {row["username"]: row["quiz"] for row in csv.DictReader(file)}
    for student, met in MEETS.items():
        assert grades[student]["score"] == imported[student] == str(4 + len(met))
        comment = "Say *why*." if student in commented else None
        assert entered(teacher, student) == (len(met), comment, False)
        feedback = teacher.feedback(student)
        assert ("Say <em>why</em>." in feedback) == (student in commented)
        assert "Chance alone" not in feedback
        for number, line in enumerate(LINES, 1):
            assert f"{'Met' if str(number) in met else 'Missing'} {line}" in words(feedback)
    assert teacher.buttons().generate_feedback("quiz", "bo")["success"]
    page = (teacher.root / "feedback/bo/quiz/quiz.html").read_text(encoding="utf-8")
    assert "Missing Mentions chance" in words(page)

    # Reading the files again undoes no later edit in Formgrader, and removing them loses nothing.
    teacher.mark("cy", "essay", 1)
    again = teacher.grade()
    assert (again["cy"]["score"], again | {"cy": grades["cy"]}) == ("5", grades)
    assert f"What the marker looked for {LINES[0]}" in words(teacher.feedback("cy"))
    for path in files:
        path.unlink()
    assert teacher.grade() == again


def test_a_clash_or_a_changed_answer_is_held_until_a_person_settles_it(teacher, browser):
    teacher.hand_in("ada", teacher.work("ada", essay="First thoughts"))
    teacher.grade()
    ann, bo = Marker(browser, teacher, "Ann"), Marker(browser, teacher, "Bo")

    def graded(marker, keys):
        marker.type(keys)
        marker.save()
        return teacher.grade()["ada"]

    def assert_held(row, reason):
        assert (row["status"], row["score"], reason in row["note"]) == ("needs_marking", "", True)
        assert reason in words((ann.folder / "report.html").read_text(encoding="utf-8"))
        assert LINES[0] not in teacher.feedback("ada")
        bo.page.reload()
        expect(bo.page.locator("#dispute")).to_contain_text(reason)
        expect(bo.page.locator("#progress")).to_have_text("0 of 1 marked")

    assert graded(ann, "1")["score"] == "5"
    assert graded(ann, "2")["score"] == "6"
    assert_held(graded(bo, "a"), "Ann gave 2 and Bo gave 3")
    assert entered(teacher, "ada") == (None, None, True)
    bo.page.get_by_role("button", name="Ann: 2").click()
    assert graded(bo, "")["score"] == "6"

    teacher.mark("ada", "essay", 0.5, "From Formgrader.")
    assert_held(graded(bo, "3"), "Formgrader gave 0.5 and Bo gave 3")
    assert entered(teacher, "ada") == (0.5, "From Formgrader.", True)
    assert graded(bo, "1cOn the first.\n")["score"] == "5"

    teacher.hand_in("ada", teacher.work("ada", essay="Second thoughts"))
    assert_held(teacher.grade()["ada"], "changed since Bo gave 1")
    assert "On the first." not in teacher.feedback("ada")
    assert graded(bo, "1")["score"] == "5"
    assert entered(teacher, "ada") == (1, None, False)


def test_a_comment_on_an_earlier_answer_is_left_out_until_it_is_edited(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay="First", risk="risk = 0.9"))
    teacher.grade()
    teacher.mark("ada", "essay", 1, "Too short.")
    with teacher.gradebook() as book:
        book.find_comment("risk", "quiz", "quiz", "ada").manual_comment = "A guess?"
        book.db.commit()
    teacher.grade()
    assert all(comment in teacher.feedback("ada") for comment in ("Too short.", "A guess?"))
    teacher.hand_in("ada", teacher.work("ada", essay="Second, and longer"))
    assert "comment on risk is on an earlier answer" in teacher.grade()["ada"]["note"]
    assert not any(comment in teacher.feedback("ada") for comment in ("Too short.", "A guess?"))
    assert entered(teacher, "ada")[1] == "Too short."
    teacher.mark("ada", "essay", 2, "Better.")
    teacher.grade()
    assert "Better." in teacher.feedback("ada")


def test_a_plot_is_on_the_page_with_its_code_and_the_report_leads_to_the_code(teacher, browser):
    plot = "import matplotlib.pyplot as plt\nplt.hist(trial['dose'])\nplt.show()"
    solution = f"### BEGIN SOLUTION\n{plot}\n### END SOLUTION"
    task = f'**Task.** Draw it.\n\n```python task="plot"\n{solution}\n```\n\n**Task.** Why'
    teacher.edit(MASTER, "**Task.** Why", task)
    teacher.edit(KEY, '"essay":', '"plot": ask.Written({"Has bars": 1}), "essay":')
    teacher.release()
    teacher.hand_in("ada", teacher.work("ada", dose="dose = trial['dose'].max()\ntrial.head()"))
    teacher.grade()
    marker = Marker(browser, teacher, "Ann")
    page = marker.page
    expect(page.locator("#answer")).to_contain_text("plt.hist")
    expect(page.locator("#answer img")).not_to_have_js_property("naturalWidth", 0)
    marker.type("1\nv")
    expect(page.locator("#rubric")).to_contain_text(LINES[0])
    expect(page.locator("#work")).to_contain_text("trial['dose'].max()")
    expect(page.locator("#work table").last).to_contain_text("cured")
    assert "ada" not in page.inner_text("#desk")

    page.goto((marker.folder / "report.html").as_uri())
    page.get_by_role("link", name="ada", exact=True).first.click()
    expect(page.get_by_text("dose = trial['dose'].max()")).to_be_visible()
    doses = teacher.graded.results[0].questions[1].answer
    for value in (doses.text, doses.right):
        expect(page.get_by_text(value, exact=True)).to_be_visible()
    assert doses.right not in teacher.feedback("ada")
