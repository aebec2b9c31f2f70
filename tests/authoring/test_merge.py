import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from oddslab.authoring.merge import ConflictError, merge

texts = st.lists(st.sampled_from("abcdef"), max_size=6)


def merged(*versions):
    cells = [[new_markdown_cell(letter) for letter in version] for version in versions]
    return "".join(cell.source for cell in merge(*cells))


@given(texts, texts)
def test_an_edit_on_one_side_or_the_same_on_both_is_the_result(base, edited):
    assert merged(base, base, edited) == merged(base, edited, base) == "".join(edited)
    assert merged(base, edited, edited) == "".join(edited)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("aBcd", "abCd", "aBCd"), ("acd", "abcdx", "acdx"), ("axbcd", "aBcd", "axBcd")],
)
def test_edits_to_different_cells_are_combined(first, second, expected):
    assert merged("abcd", first, second) == merged("abcd", second, first) == expected


@pytest.mark.parametrize("second", ["aXcd", "acd"])
def test_two_changes_to_one_cell_conflict(second):
    with pytest.raises(ConflictError, match="b"):
        merged("abcd", "aBcd", second)
