"""Evidence of copying, for a person to weigh. It changes no mark.

Texts are compared by their phrases, which are runs of a few words or code tokens. A phrase counts
only if it is distinctive: not in the handout or the solutions, and used by few in the class.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from oddslab.grading.judging.grader import Grader
from oddslab.grading.repair.snippets import without_fences
from oddslab.grading.reports.render import TEMPLATES
from oddslab.grading.reports.tally import Tally

# A phrase is common if more than this share of the class uses it, and more than this many do.
_COMMON_SHARE, _COMMON_COUNT = 0.15, 4
# A pair must share this much of the distinctive phrases that either has.
_LEAST_SHARE = 0.5
_LONGEST_TEXT = 20_000
_MOST_SHOWN = 5

_WORD = re.compile(r"\d+(?:[.,]\d+)*|\w+")
_CODE_TOKEN = re.compile(r"""\d+(?:\.\d+)?|\w+|[^\w\s"']""")
_OWN_NAME = re.compile(r"^[ \t]*(?:for |def )?(\w+) *(?:=(?!=)| in |\(.*:$)", re.MULTILINE)

Token = tuple[str, int, int]  # What is compared, and where it starts and ends in the text.


def _words(text: str) -> list[Token]:
    """A text's words, without case or numbers, since a copier puts in their own sample's."""
    found = _WORD.finditer(text)
    return [("0" if m[0][0].isdigit() else m[0].casefold(), *m.span()) for m in found]


def _code(text: str) -> list[Token]:
    return [(match[0], *match.span()) for match in _CODE_TOKEN.finditer(text)]


def _code_without_names(text: str) -> list[Token]:
    """Code's tokens, with all its own variables called the same, since those are easy to rename."""
    own = set(_OWN_NAME.findall(text))
    return [("_" if token in own else token, start, end) for token, start, end in _code(text)]


@dataclass(frozen=True)
class Phrasing:
    """A way to cut a text into phrases of `length` tokens. Fewer than `fewest` show nothing."""

    tokens: Callable[[str], list[Token]]
    length: int
    fewest: int

    def phrases(self, text: str) -> set[int]:
        return set(self._in_order(self.tokens(text)))

    def marked(self, text: str, shared: set[int]) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is part of a shared phrase."""
        tokens, pieces, done = self.tokens(text), [], 0
        for place, phrase in enumerate(self._in_order(tokens)):
            if phrase in shared:
                start, end = max(tokens[place][1], done), tokens[place + self.length - 1][2]
                pieces += [(text[done:start], False), (text[start:end], True)]
                done = end
        return [piece for piece in [*pieces, (text[done:], False)] if piece[0]]

    def _in_order(self, tokens: Sequence[Token]) -> Iterator[int]:
        words = [token[0] for token in tokens]
        return map(hash, zip(*(words[n:] for n in range(self.length)), strict=False))


WRITING = Phrasing(_words, length=3, fewest=25)
CODE = Phrasing(_code_without_names, length=8, fewest=40)
EXACT_CODE = Phrasing(_code, length=8, fewest=80)


@dataclass(frozen=True)
class Likeness:
    """Texts that are alike, by whose they are. `share` is for the closest two."""

    texts: dict[str, list[tuple[str, bool]]]
    share: float


def alike_in_class(texts: Mapping[str, str], given: str, phrasing: Phrasing) -> list[Likeness]:
    """Each group of students whose texts are far more alike than the rest of the class's."""
    students, known = list(texts), phrasing.phrases(given)
    own = [np.fromiter(phrasing.phrases(text) - known, np.int64) for text in texts.values()]
    if len(students) < 2:
        return []
    phrases, columns, users = np.unique(
        np.concatenate(own), return_inverse=True, return_counts=True
    )
    rows = np.repeat(np.arange(len(own)), list(map(len, own)))
    is_rare = (users <= max(_COMMON_COUNT, _COMMON_SHARE * len(own)))[columns]
    used = sparse.csr_array((is_rare.astype(int), (rows, columns)), shape=(len(own), len(phrases)))
    pairs, sizes = sparse.triu(used @ used.T, k=1).tocoo(), used.sum(axis=1)
    shares = pairs.data / np.maximum(np.minimum(sizes[pairs.row], sizes[pairs.col]), 1)
    is_alike = (pairs.data >= phrasing.fewest) & (shares >= _LEAST_SHARE)
    first, second, shares = pairs.row[is_alike], pairs.col[is_alike], shares[is_alike]
    _, groups = connected_components(sparse.coo_array((shares, (first, second)), shape=pairs.shape))
    found = []
    for group in set(groups[first]):
        members = np.flatnonzero(groups == group)
        shared = set(phrases[used[members].sum(axis=0) > 1].tolist())
        marked = {students[n]: phrasing.marked(texts[students[n]], shared) for n in members}
        found.append(Likeness(marked, float(shares[groups[first] == group].max())))
    return sorted(found, key=lambda likeness: -likeness.share)


def like_the_solution(
    texts: Mapping[str, str], solution: str, given: str, phrasing: Phrasing, least: float
) -> Likeness | None:
    """The texts that hold at least that share of the solution's phrases, if it has enough."""
    wanted = phrasing.phrases(solution) - phrasing.phrases(given)
    counts = Counter({student: len(wanted & phrasing.phrases(t)) for student, t in texts.items()})
    matching = [
        s for s, n in counts.most_common() if n >= max(phrasing.fewest, least * len(wanted))
    ]
    if not matching:
        return None
    marked = {
        student: phrasing.marked(texts[student], wanted) for student in matching[:_MOST_SHOWN]
    }
    return Likeness(
        {student: marked.get(student, []) for student in matching},
        counts[matching[0]] / len(wanted),
    )


def copying_page(grader: Grader, tally: Tally) -> tuple[str, str] | None:
    """A page of all that is alike, and a sentence for the report, unless nothing is."""
    current, graded = grader.current, tally.graded
    handout = "\n".join(cell.source for cell in current.cells)
    code = "\n".join(without_fences(s) for s in grader.solutions.values() if s.startswith("```"))
    # Short solutions leave little choice, so it takes nearly all of the code to match them.
    subjects = [("The code", {s: g.code for s, g in graded.items()}, code, CODE, EXACT_CODE, 0.8)]
    for name, item in current.items.items():
        if item.by_hand and not current.is_code_to_mark(name):
            texts = {student: grading.answers[name].text for student, grading in graded.items()}
            model = grader.solutions.get(name, "")
            subjects.append((f"Question {item.number}", texts, model, WRITING, WRITING, 0.4))
    groups, copies = [], []
    for subject, texts, solution, phrasing, exact, least in subjects:
        texts = {student: text[:_LONGEST_TEXT] for student, text in texts.items()}
        groups += [(subject, g) for g in alike_in_class(texts, f"{handout}\n{solution}", phrasing)]
        if likeness := like_the_solution(texts, solution, handout, exact, least):
            copies.append((subject, likeness, solution))
    if not (groups or copies):
        return None
    page = TEMPLATES.get_template("copying.html").render(
        homework=tally.homework,
        groups=groups,
        copies=copies,
        names={student.id: student.label for student in tally.students},
    )
    counts = {
        "far more like a classmate's than is usual": _count(group for _, group in groups),
        "very like the worked solution": _count(likeness for _, likeness, _ in copies),
    }
    found = " ".join(f"Students whose work is {what}: {n}." for what, n in counts.items() if n)
    return page, f"{found} copying.html shows it side by side. No mark was changed."


def _count(found: Iterable[Likeness]) -> int:
    return len({student for likeness in found for student in likeness.texts})
