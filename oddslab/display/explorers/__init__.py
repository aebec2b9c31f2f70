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

# A saved notebook outlives its widgets, and JupyterLab puts an error message in their place.
_HIDE_DEAD_WIDGETS = (
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .oddslab-still):not(:has(.oddslab-explorer))"
    "{display:none}"
)


class _Panel(widgets.VBox):
    def __repr__(self) -> str:
        return "An interactive picture."  # What a viewer without widgets prints.


def show_explorer(topic: str) -> None:
    """Show a topic's controls and picture, and a still copy for when the widgets aren't running."""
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
        # A drag doesn't queue redraws: the browser sends its next value when the kernel is idle.
        control.observe(redraw, "value")
        control.style.description_width = "initial"
        if hasattr(control, "readout"):
            control.layout.width, control.layout.max_width = "38em", "98%"
    png, words = redraw()
    still = f"still-{picture.model_id}"
    hide_still = widgets.HTML(f"<style>.{still}{{display:none}}</style>")
    display(
        _Panel([*controls.values(), picture, caption, hide_still]).add_class("oddslab-explorer")
    )
    html = (
        f'<div class="oddslab-still {still}"><style>{_HIDE_DEAD_WIDGETS}</style>'
        f'<img width="{_WIDTH_PIXELS}" style="max-width:100%" alt="{escape(words)}" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        f"<p>{escape(words)}</p><p><em>This is a still picture. "
        "To move it, run the notebook’s cells down to this one.</em></p></div>"
    )
    display({"text/html": html, "text/plain": words}, raw=True)


def render(explorer: ModuleType, values: dict[str, Any]) -> tuple[bytes, str]:
    """The picture as a PNG, and its description."""
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    words = explorer.draw(figure, **values)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=130, facecolor="white")
    return png.getvalue(), words
