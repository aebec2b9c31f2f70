import json

from typer.testing import CliRunner

from oddslab.cli import app
from oddslab.content import LESSONS
from oddslab.tutor.workspace import fill_workspace


def test_starting_again_keeps_edits_and_adds_only_what_is_missing(tmp_path):
    def start():
        return CliRunner().invoke(app, ["start", str(tmp_path), "--no-lab"]).output

    start()
    edited, deleted, *_ = notebooks = sorted(tmp_path.iterdir())
    assert [path.name for path in notebooks] == sorted(p.name for p in LESSONS.glob("*.ipynb"))
    edited.write_text("my work")
    deleted.unlink()
    assert "1 added" in start()
    assert edited.read_text() == "my work"
    assert deleted.read_bytes() == (LESSONS / deleted.name).read_bytes()


def test_each_new_edition_is_offered_once_beside_the_learners(tmp_path, monkeypatch):
    bundled, workspace = tmp_path / "bundled", tmp_path / "mine"
    bundled.mkdir()
    monkeypatch.setattr("oddslab.tutor.workspace.LESSONS", bundled)
    for edition, name in enumerate(["a.ipynb", "a_v2.ipynb", "a_v3.ipynb"], start=1):
        text = json.dumps({"metadata": {"oddslab": {"edition": str(edition)}}})
        (bundled / "a.ipynb").write_text(text)
        assert fill_workspace(workspace) == {"a": name}
        (workspace / name).write_text(text.replace("{", '{"my work": 1, ', 1))
        assert fill_workspace(workspace) == {}
    assert ["my work" in path.read_text() for path in workspace.iterdir()] == [True] * 3
