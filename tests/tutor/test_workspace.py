from typer.testing import CliRunner

from oddslab.cli import app
from oddslab.content import LESSONS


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
