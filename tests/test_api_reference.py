import doctest
import inspect
import re
from functools import reduce
from pathlib import Path

import matplotlib.pyplot as plt

import oddslab as ol

PATH = Path(__file__).parents[1] / "docs" / "api.md"
PAGE = PATH.read_text(encoding="utf-8")


def test_the_examples_print_what_the_page_shows_and_the_translations_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")  # pandas hides columns in a narrow terminal
    # A blank line ends an example's output, where a code fence would be read as part of it.
    text = re.sub(r"(?m)^```.*$", "", PAGE)
    examples = doctest.DocTestParser().get_doctest(text, {}, PATH.name, str(PATH), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(examples, clear_globs=False)
    plt.close("all")
    assert (failed, attempted) == (0, PAGE.count(">>> "))

    _, _, *rows = re.findall(r"(?m)^\|.*", PAGE.partition("## From R")[2])
    assert rows
    for row in rows:
        assert eval(re.search(r"`(.+?)`", row.split("|")[2])[1], examples.globs) is not None


def test_every_public_name_is_on_the_page():
    names = [*ol.__all__, *(f"plot.{name}" for name in ol.plot.__all__)]
    assert [name for name in names if not re.search(rf"\bol\.{name}\b", PAGE)] == []


def test_the_signatures_quoted_are_the_real_ones():
    reference = PAGE.partition("## From R")[0]
    quoted = re.findall(r"`ol\.([\w.]+)\(([\w, ]+)\)`", reference)
    assert quoted
    for name, arguments in quoted:
        real = list(inspect.signature(reduce(getattr, name.split("."), ol)).parameters)
        assert real[: arguments.count(",") + 1] == arguments.split(", "), name
