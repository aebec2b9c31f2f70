"""What setup.sh and run_autograder call, with `check` or `grade` and the path of /autograder."""

import json
import sys
from pathlib import Path

from oddslab.grading.files import write_whole
from oddslab.grading.gradescope.source import read_source
from oddslab.grading.gradescope.submission import grade_submission
from oddslab.grading.runner import Runner


def main(action: str, root: Path) -> None:
    root.chmod(0o700)  # It holds the key, the results, and those of earlier attempts.
    grader, settings = read_source(root / "source" / "course")
    with Runner([root], settings.limits, switch_user=True) as runner:
        if action == "check":
            if faults := grader.faults_in(settings.solved, runner):
                sys.exit("\n- ".join(["The worked solutions lose marks in this image.", *faults]))
            print(f"The worked solutions to {grader.homework} earn full marks in this image.")
            return
        results = grade_submission(root, grader, runner, settings.instant_feedback)
    text = json.dumps(results, ensure_ascii=False, indent=1)
    write_whole(root / "results" / "results.json", text.encode(errors="replace"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
