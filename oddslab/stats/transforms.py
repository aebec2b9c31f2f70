"""The functions that a formula can call, beyond patsy's own."""

from typing import Any

import numpy as np
import patsy
import patsy.builtins


class _Basis:
    """Learns from the fitted rows, so that new rows get the same columns."""

    def memorize_chunk(self, x: Any, *args: Any, **options: Any) -> None:
        self.learn(np.asarray(x, dtype=float), *args, **options)

    def memorize_finish(self) -> None:
        """patsy requires this step, but all the rows came in one chunk."""

    learn: Any


class _Polynomial(_Basis):
    """``poly(x, degree)``: orthogonal polynomials, as in R."""

    def learn(self, x: np.ndarray, degree: int = 1) -> None:
        if not 1 <= degree < len(np.unique(x)):
            raise ValueError(f"the degree must be from 1 to {len(np.unique(x)) - 1}, not {degree}")
        self.mean, self.spread = x.mean(), x.std()
        triangle = np.linalg.qr(self._powers(x, degree), mode="r")
        self.weights = np.linalg.inv(triangle) * np.sign(np.diag(triangle))

    def transform(self, x: Any, degree: int = 1) -> np.ndarray:
        return (self._powers(np.asarray(x, dtype=float), degree) @ self.weights)[:, 1:]

    def _powers(self, x: np.ndarray, degree: int) -> np.ndarray:
        return np.vander((x - self.mean) / self.spread, degree + 1, increasing=True)


class _NaturalSpline(_Basis):
    """``ns(x, df)``: a natural cubic spline with R's knots, and so R's fitted curve."""

    def learn(self, x: np.ndarray, df: int = 3, knots: Any = None) -> None:
        from scipy.interpolate import CubicSpline

        if knots is None:
            knots = np.quantile(x, np.linspace(0, 1, df + 1)[1:-1])
        knots = np.array([x.min(), *sorted(knots), x.max()])
        if (np.diff(knots) <= 0).any():
            raise ValueError(f"the knots {knots} must all differ; lower df, or give knots=[...]")
        self.spline = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")

    def transform(self, x: Any, df: int = 3, knots: Any = None) -> np.ndarray:
        x = np.asarray(x, dtype=float)
        inside = x.clip(self.spline.x[0], self.spline.x[-1])
        return self.spline(inside) + self.spline(inside, 1) * (x - inside)[:, None]


class _Scale(_Basis):
    """``scale(x)``: as in R, whose standard deviation divides by n - 1. patsy's divides by n."""

    def learn(self, x: np.ndarray, center: bool = True, scale: bool = True) -> None:
        if not (isinstance(center, bool) and isinstance(scale, bool)):
            raise ValueError(
                "center and scale take True or False; for numbers, write I((x - 50) / 10)"
            )
        self.mean = x.mean() if center else 0
        self.spread = np.sqrt(((x - self.mean) ** 2).sum() / (len(x) - 1)) if scale else 1

    def transform(self, x: Any, center: bool = True, scale: bool = True) -> np.ndarray:
        return (np.asarray(x, dtype=float) - self.mean) / self.spread


def _log(x: Any, base: float | None = None) -> Any:
    return np.log(x) if base is None else np.log(x) / np.log(base)


FUNCTIONS: dict[str, Any] = {
    **{name: getattr(patsy.builtins, name) for name in patsy.builtins.__all__},
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs")},
    "log": _log,
    "np": np,
    **{kind.__name__: kind for kind in (int, float, bool, str, object)},
    "factor": patsy.builtins.C,
    "poly": patsy.stateful_transform(_Polynomial),
    "scale": patsy.stateful_transform(_Scale),
    "ns": patsy.stateful_transform(_NaturalSpline),
}
