from importlib import import_module

import pytest
from matplotlib.figure import Figure

from oddslab.tutor.syllabus import TOPICS


def positions(control):
    if hasattr(control, "options"):
        options = control.options
        values = options.values() if isinstance(options, dict) else options
        return [option[1] if isinstance(option, tuple) else option for option in values]
    if isinstance(control.value, bool):
        return [False, True]
    return [control.min, control.max]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("topic", TOPICS.values())
def test_every_control_changes_the_description_and_its_extremes_can_be_drawn(topic):
    explorer = import_module(f"oddslab.display.explorers.{topic}")
    controls = explorer.controls()
    start = {name: control.value for name, control in controls.items()}
    for name, control in controls.items():
        assert control.description
        first, *_, last = positions(control)
        words = {explorer.draw(Figure(), **start | {name: value}) for value in (first, last)}
        assert len(words) == 2, name
        assert not any("nan" in text.split() for text in words)
