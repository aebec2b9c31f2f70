import csv
import io
import shutil
import subprocess

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import oddslab as ol

LEVELS = ["<b>low</b> & $5 to $9", "=1+1", "[50%_#{x}~^\\]", '≥ 65, or "old"']
LABEL = "@<i>band</i>"


@pytest.fixture(scope="module")
def table():
    data = pd.DataFrame({"band": pd.Categorical(LEVELS, LEVELS), "ill": [5, 8, 12, 15], "n": 20})
    model = ol.fit("ill ~ band", data, trials="n")
    return ol.report_table(model, labels={"band": LABEL, "ill": "<u>ill</u>"})


def test_html_shows_labels_as_typed(table):
    page = BeautifulSoup(table.to_html(), "html.parser")
    assert {tag.name for tag in page.find_all()} == {
        "table",
        "thead",
        "tbody",
        "tfoot",
        "tr",
        "th",
        "td",
    }
    assert [
        [cell.text for cell in row.find_all()] for row in page.tbody.find_all("tr")
    ] == table.rows
    assert table.rows[1][0] == LEVELS[0]
    assert "Event: <u>ill</u>." in page.tfoot.text


def test_csv_has_unrounded_numbers_and_no_formula(table):
    rows = list(csv.DictReader(io.StringIO(table.to_csv())))
    assert (rows[1]["variable"], rows[1]["comparison"]) == (f"'{LABEL}", f"'=1+1 vs {LEVELS[0]}")
    assert rows[3]["comparison"] == f"{LEVELS[3]} vs {LEVELS[0]}"
    assert float(rows[2]["estimate"]) == pytest.approx(12 * 15 / (8 * 5))
    assert (rows[0]["events"], rows[0]["conf_low"]) == ("5", "")


def test_csv_leaves_negative_numbers_as_numbers(standardised):
    rows = list(csv.DictReader(io.StringIO(ol.report_table(standardised).to_csv())))
    assert float(rows[2]["estimate"]) == pytest.approx(0.090055611 - 0.171776463, rel=1e-4)


def test_latex_escapes_every_special_character(table):
    latex = table.to_latex()
    assert r"\quad $<$b$>$low$<$/b$>$ \& \$5 to \$9 & 5/20 &" in latex
    assert r"{[}50\%\_\#\{x\}\textasciitilde{}\textasciicircum{}\textbackslash{}{]}" in latex
    assert latex.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page(table, beetle_model, birth_model, standardised, tmp_path):
    modified = birth_model.refit("smoker * race + mother_weight_lb")
    others = map(ol.report_table, [beetle_model, modified, [birth_model] * 3, standardised])
    body = "\n".join(each.to_latex() for each in [table, *others])
    document = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout
    assert b"Overfull" not in run.stdout


@pytest.mark.parametrize("method", ["to_html", "to_latex", "to_csv"])
def test_a_saved_file_holds_the_text_returned(table, method, tmp_path):
    text = getattr(table, method)(tmp_path / "table")
    assert (tmp_path / "table").read_bytes().decode("utf-8-sig") == text
