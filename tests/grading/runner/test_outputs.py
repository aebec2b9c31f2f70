"""Whatever a student's process sends, the notebook is valid, small and can be saved."""

import json

import nbformat
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.grading.runner.outputs import SKIPPED, Recorder

ANSWER = "application/vnd.oddslab.answer+json"
KINDS = ["stream", "error", "display_data", "execute_result", "update_display_data", "clear_output"]

text = st.text(max_size=5) | st.sampled_from(["stdout", "\ud800", "text/plain", ANSWER])
anything = st.recursive(
    st.none() | st.floats() | st.integers() | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=5,
)
contents = st.fixed_dictionaries(
    {
        "name": st.just("stdout") | anything,
        "data": st.dictionaries(text, anything, max_size=3) | anything,
        "traceback": st.lists(anything, max_size=2) | anything,
        **dict.fromkeys(["text", "ename", "evalue"], text | anything),
    },
    optional=dict.fromkeys(["metadata", "transient", "wait"], anything),
)


@given(st.lists(st.tuples(st.sampled_from(KINDS), contents), max_size=6))
def test_any_messages_make_a_valid_notebook(messages):
    recorder = Recorder()
    for kind, content in messages:
        recorder.add(kind, content)
    notebook = new_notebook(cells=[new_code_cell()])
    notebook.cells[0].outputs = nbformat.from_dict(recorder.outputs)
    nbformat.validate(notebook)
    json.dumps(notebook, allow_nan=False, ensure_ascii=False).encode("utf-8")


def test_deeply_nested_data_is_left_out():
    nested = []
    for _ in range(900):
        nested = [nested]
    recorder = Recorder()
    recorder.add("display_data", {"data": {ANSWER: nested}})
    assert [output["output_type"] for output in recorder.outputs] == ["stream"]


def test_answers_and_skips_are_kept_after_every_other_kind_has_run_out_of_room():
    recorder, kept = Recorder(), 0
    for count in range(40):
        recorder.start_cell(count)
        for size in (1_000_000, 50_000, 1000, 1):
            recorder.add("stream", {"name": "stderr", "text": "x" * size})
            recorder.add("display_data", {"data": {"text/html": "x" * size}})
            recorder.add("error", {"ename": "E", "evalue": "", "traceback": ["x" * size] * 99})
        recorder.add("display_data", {"data": {ANSWER: count}})
        recorder.add("error", {"ename": SKIPPED, "evalue": "", "traceback": []})
        assert recorder.outputs[-2]["data"] == {ANSWER: count}
        assert recorder.outputs[-1]["ename"] == SKIPPED
        kept += len(json.dumps(recorder.outputs))
    assert kept < 20 * 2**20
