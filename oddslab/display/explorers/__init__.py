"""One interactive picture per lesson.

Each module here has `controls()`, which gives its widgets by name, and `draw(figure, **values)`,
which draws for their values and returns a sentence that describes the picture.
"""

import base64
import io
from html import escape
from importlib import import_module
from types import ModuleType
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

_WIDTH_PIXELS = 760


def show_explorer(topic: str) -> None:
    explorer = import_module(f"{__name__}.{topic}")
    controls = explorer.controls()
    picture = widgets.Image(layout={"width": f"{_WIDTH_PIXELS}px", "max_width": "100%"})
    caption = widgets.HTML(layout={"max_width": f"{_WIDTH_PIXELS}px"})

    def redraw(_change: object = None) -> tuple[bytes, str]:
        png, words = render(explorer, {name: control.value for name, control in controls.items()})
        picture.value = png
        caption.value = f'<p role="status" style="line-height:1.5">{escape(words)}</p>'
        return png, words

    for control in controls.values():
        control.observe(redraw, "value")
        control.style.description_width = "initial"
        if hasattr(control, "continuous_update"):
            control.continuous_update = False  # Or a drag queues dozens of redraws.
            control.layout.width = "38em"
    png, words = redraw()
    panel = widgets.VBox([*controls.values(), picture, caption])
    # A viewer without widgets falls back on the picture of the starting position.
    still = {"image/png": base64.b64encode(png).decode(), "text/plain": words}
    sizes = {"image/png": {"width": _WIDTH_PIXELS}}
    display(panel._repr_mimebundle_() | still, metadata=sizes, raw=True)


def render(explorer: ModuleType, values: dict[str, Any]) -> tuple[bytes, str]:
    """The picture as a PNG, and its description."""
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    words = explorer.draw(figure, **values)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=130, facecolor="white")
    return png.getvalue(), words
