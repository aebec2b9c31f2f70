"""The demo's fictional students: what each of them writes, and what befalls their file."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_grade


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _saved(notebook: NotebookNode) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def _in_a_zip(notebook: NotebookNode) -> bytes:
    return zipped({"homework/Untitled.ipynb": _saved(notebook), "__MACOSX/._Untitled.ipynb": b"\0"})


def _without_checks(notebook: NotebookNode) -> bytes:
    notebook.cells = [c for c in notebook.cells if not (is_grade(c) and c.cell_type == "code")]
    return _saved(notebook)


def _without_metadata(notebook: NotebookNode) -> bytes:
    for cell in notebook.cells:
        cell.metadata = {}
    return b"\xef\xbb\xbf" + _saved(notebook)


def _with_accidents(notebook: NotebookNode) -> bytes:
    accidents = ['import os\nos.chdir("C:/Users/me/Desktop")', 'input("Ready?")']
    notebook.cells[1:1] = map(new_code_cell, accidents)
    return _saved(notebook)


def _cut_short(notebook: NotebookNode) -> bytes:
    return _saved(notebook)[:3000]


# Ways to answer hw1's first six questions. The rest follow the worked solutions.
FROM_COUNTS = {
    "arthritis_table": 'counts = pd.crosstab(adults.obese, adults.arthritis)\n'
    "arthritis_table = counts.iloc[::-1, ::-1]\n(a, b), (c, d) = arthritis_table.to_numpy()",
    "risk_with_obesity": "risk_with_obesity = a / (a + b)",
    "log_odds_without_obesity": "log_odds_without_obesity = np.log(c / d)",
    "arthritis_rd": "arthritis_rd = a / (a + b) - c / (c + d)",
    "times_as_likely": "times_as_likely = (a / (a + b)) / (c / (c + d))",
    "arthritis_or": "arthritis_or = (a * d) / (b * c)",
}  # fmt: skip
FROM_GROUPS = {
    "arthritis_table": 'yes = adults.query("obese == 1").arthritis\n'
    'no = adults.query("obese == 0").arthritis\n'
    "arthritis_table = [[yes.sum(), (1 - yes).sum()], [no.sum(), (1 - no).sum()]]",
    "risk_with_obesity": "p1 = yes.mean()\nrisk_with_obesity = p1",
    "log_odds_without_obesity": "p0 = no.mean()\n"
    "log_odds_without_obesity = np.log(p0) - np.log(1 - p0)",
    "arthritis_rd": "arthritis_rd = p1 - p0",
    "times_as_likely": "times_as_likely = p1 / p0",
    "arthritis_or": "arthritis_or = p1 * (1 - p0) / (p0 * (1 - p1))",
}
_COPIED_CODE = FROM_COUNTS | {
    "arthritis_table": "# count evryone one by one\ntally = {}\n"
    'for bmi, joints in zip(adults["obese"], adults["arthritis"]):\n'
    "    tally[bmi, joints] = tally.get((bmi, joints), 0) + 1\n"
    "a, b, c, d = tally[1, 1], tally[1, 0], tally[0, 1], tally[0, 0]\n"
    'print("sanity chek:", a + b + c + d == len(adults))\narthritis_table = [[a, b], [c, d]]'
}
_UPSIDE_DOWN = FROM_COUNTS | {"arthritis_or": "arthritis_or = (b * c) / (a * d)"}
_OWN_FILE = FROM_GROUPS | {
    "arthritis_rd": 'mine = pd.read_csv("C:/Users/me/Desktop/risks.csv")\n'
    "arthritis_rd = mine.risk[1] - mine.risk[0]"
}
_COPIED_WRITING = (
    "Picture two waiting rooms with a hundred chairs each. In the room for people with obesity "
    "{high} are nursing a sore joint, wheras next door only {low} are. That is a noticable gap, "
    "but a snapshot like this cannot tell us which came first, the extra pounds or the bad knees."
)


@dataclass(frozen=True)
class Pupil:
    """One student.

    Attributes:
        writing: Their leaflet, with places for their own sample's numbers.
        ticks: The rubric lines that the simulated marker ticks, or None to leave it unmarked.
        mistakes: How many typical slips to plant, besides any in `code`.
        worked_at_home: A question that their own computer got right, and saved.
    """

    name: str
    code: Mapping[str, str]
    writing: str
    ticks: tuple[int, ...] | None = None
    comment: str = ""
    mistakes: int = 0
    worked_at_home: str = ""
    filename: str = "hw1.ipynb"
    save: Callable[[NotebookNode], bytes] = _saved
    typed_id: str | None = None
    days_late: int = 0
    days_extended: int = 0

    @property
    def login(self) -> str:
        return self.name.partition(",")[0].lower()


CLASS = (
    Pupil(
        "Aardvark, Demo",
        FROM_COUNTS,
        "Of every 100 adults with obesity, {high} had arthritis; without obesity it was {low}. So "
        "it is about {rr} times as common. Age may lie behind both, so this doesn't prove a cause.",
        ticks=(1, 2, 3),
    ),
    Pupil(
        "Badger, Demo",
        _UPSIDE_DOWN,
        "Arthritis affects {high}% of one group and {low}% of the other, the higher figure being "
        "for obesity. Nobody was assigned a weight at random, so we can't say that it is to blame.",
        ticks=(1, 2, 3),
    ),
    Pupil(
        "Capybara, Demo",
        FROM_GROUPS,
        "The odds ratio is above 1, so one thing causes the other.",
        ticks=(),
        comment="An odds ratio shows an *association*. What else differs between the groups?",
        mistakes=2,
    ),
    Pupil(
        "Dormouse, Demo",
        FROM_GROUPS,
        "People with obesity are {odds_ratio} times as likely to have arthritis ({high}% against "
        "{low}%). It is only a survey, and something else could explain it.",
        ticks=(1, 3),
        comment=r"That is the odds ratio. “Times as likely” is $\frac{p_1}{p_0}$.",
        mistakes=3,
        days_late=2,
        days_extended=3,
    ),
    Pupil(
        "Echidna, Demo",
        FROM_COUNTS,
        "- With obesity: **{high} in 100**\n- Without: **{low} in 100**\n\nLosing weight will "
        "therefore cut your risk by a third.",
        ticks=(1, 2),
        mistakes=2,
        filename="hw1 (1).ipynb",
        days_late=1,
    ),
    Pupil(
        "Ferret, Demo",
        FROM_GROUPS,
        "Sore joints are more common among heavier adults. Correlation is not causation, as pain "
        "can keep people from exercising.",
        ticks=(2, 3),
        mistakes=1,
        filename="my homework.zip",
        save=_in_a_zip,
    ),
    Pupil(
        "Gecko, Demo",
        FROM_COUNTS,
        r"We found $RR = \frac{{{high}}}{{{low}}} \approx {rr}$, a significant result.",
        save=_without_checks,
    ),
    Pupil(
        "Heron, Demo",
        FROM_GROUPS,
        "Obesity raises your chance of arthritis by a factor of {odds_ratio}. See your doctor.",
        mistakes=4,
        save=_without_metadata,
    ),
    Pupil(
        "Ibex, Demo",
        FROM_COUNTS,
        "Roughly {low} in a hundred slimmer adults report arthritis, rising to {high} with "
        "obesity. Diet, work and age were not allowed for, so the reason is unknown.",
        ticks=(1, 2, 3),
        save=_with_accidents,
    ),
    Pupil(
        "Jackal, Demo",
        _OWN_FILE,
        "The risk is {high}% if you have obesity and {low}% if you don't, which is {rr} times as "
        "high. These figures come from one moment in time, and show only a link.",
        ticks=(1, 2, 3),
        worked_at_home="arthritis_rd",
    ),
    Pupil("Koala, Demo", _COPIED_CODE, _COPIED_WRITING, mistakes=1),
    Pupil("Lemur, Demo", _COPIED_CODE, _COPIED_WRITING.replace("Picture", "Imagine")),
    Pupil(
        "Marmot, Demo",
        FROM_GROUPS,
        "{high}% of people with arthritis have obesity, so the two go together.",
        mistakes=2,
        typed_id="",
    ),
    Pupil("Narwhal, Demo", FROM_COUNTS, "", save=_cut_short),
)
ABSENT = Pupil("Ocelot, Demo", {}, "")
