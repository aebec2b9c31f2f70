"""The rows that a likelihood is built from, matched or not."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Observations:
    """Design rows with their events and totals, and for matched data, the number of their set."""

    matrix: np.ndarray
    events: np.ndarray
    totals: np.ndarray
    sets: np.ndarray | None = None

    def subset(self, rows: np.ndarray) -> "Observations":
        sets = None if self.sets is None else np.unique(self.sets[rows], return_inverse=True)[1]
        return Observations(self.matrix[rows], self.events[rows], self.totals[rows], sets)

    def centred(self) -> np.ndarray:
        """The matrix without what each matched set shares, which cancels from the likelihood."""
        return self.matrix if self.sets is None else centre_within(self.matrix, self.sets)

    def in_mixed_sets(self, among: np.ndarray | bool = True) -> np.ndarray | bool:
        """Whether each row's set has both a case and a control `among` some rows."""
        if self.sets is None:
            return True
        cases, people = (np.bincount(self.sets, x * among) for x in (self.events, self.totals))
        return ((cases > 0) & (cases < people))[self.sets]


def observations(
    matrix: np.ndarray, events: np.ndarray, totals: np.ndarray, sets: np.ndarray | None
) -> Observations:
    """The rows as they are or, if matched, a row for each person in a set that has both outcomes.

    Matching also removes the first column, the intercept.
    """
    if sets is None:
        return Observations(matrix, events, totals)
    mixed = Observations(matrix, events, totals, sets).in_mixed_sets()
    if not np.any(mixed):
        raise ValueError(
            "No matched set has both a case and a control. strata= must name the column that "
            "a case shares with their controls."
        )
    copies = (np.concatenate([events, totals - events]) * np.tile(mixed, 2)).astype(int)
    people = np.repeat(np.arange(len(copies)), copies)
    rows = people % len(events)
    cases, renumbered = people < len(events), np.unique(sets[rows], return_inverse=True)[1]
    return Observations(matrix[rows, 1:], cases.astype(float), np.ones(len(rows)), renumbered)


def centre_within(matrix: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """Each row minus its set's mean."""
    if not matrix.size:
        return matrix
    sums = np.array([np.bincount(sets, column) for column in matrix.T]).T
    return matrix - sums[sets] / np.bincount(sets)[sets, None]


def varying_sets(matrix: np.ndarray, sets: np.ndarray) -> int:
    """The number of sets whose members differ in some column."""
    first = np.unique(sets, return_index=True)[1]
    return len(np.unique(sets[(matrix != matrix[first[sets]]).any(axis=1)]))
