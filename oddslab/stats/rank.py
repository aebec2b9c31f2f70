"""Find which columns of a matrix repeat the others, whatever their units."""

import numpy as np

# R's glm calls a column redundant at the same share of its length.
REDUNDANT = 1e-11


def triangular_factor(matrix: np.ndarray) -> np.ndarray:
    """R in the QR decomposition, as a square."""
    triangle = np.zeros((matrix.shape[1], matrix.shape[1]))
    if matrix.size:
        top = np.linalg.qr(matrix, mode="r")
        triangle[: len(top)] = top
    return triangle


def independent_columns(
    triangle: np.ndarray, lengths: np.ndarray, share: float = REDUNDANT
) -> tuple[list[int], np.ndarray]:
    """The columns that add something to those before them, and a null vector for each other one.

    `triangle` is the matrix's triangular factor. A column adds nothing if its new part is less
    than `share` of its entry in `lengths`.
    """
    kept, free = list(range(len(lengths))), []
    while (redundant := np.abs(np.diag(triangle)) <= share * lengths[kept]).any():
        place = int(redundant.argmax())
        column, before = kept.pop(place), kept[:place]
        parts = np.linalg.solve(triangle[:place, :place], triangle[:place, place])
        direction = np.zeros(len(lengths))
        direction[before] = -parts * (np.abs(parts) * lengths[before] > 1e-7 * lengths[column])
        direction[column] = 1
        free.append(direction)
        triangle = triangular_factor(np.delete(triangle, place, axis=1))
    return kept, np.reshape(free, (len(free), len(lengths))).T


def null_space(matrix: np.ndarray) -> np.ndarray:
    """As columns, the sums of a small matrix's columns that come to nothing."""
    return independent_columns(triangular_factor(matrix), np.linalg.norm(matrix, axis=0), 1e-9)[1]


def clear_of(weights: np.ndarray, directions: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each row of weights and each direction, whether their product is zero but for rounding.

    `sizes` holds a typical weight for each column.
    """
    rounding = (1e-7 * np.abs(weights) + 1e-13 * sizes) @ np.abs(directions)
    return np.abs(weights @ directions) <= rounding
