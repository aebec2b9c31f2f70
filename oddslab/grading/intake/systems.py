"""Every LMS that is known, by name."""

from oddslab.grading.intake.blackboard import Blackboard
from oddslab.grading.intake.brightspace import Brightspace
from oddslab.grading.intake.canvas import Canvas
from oddslab.grading.intake.gradescope import Gradescope
from oddslab.grading.intake.lms import FeedbackUpload, Lms
from oddslab.grading.intake.moodle import Moodle
from oddslab.grading.intake.plain import Plain

# In the order in which they are tried: the looser a system's names, the later it comes.
SYSTEMS: dict[str, Lms] = {
    lms.name: lms
    for lms in (Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas(), Plain())
}


def feedback_upload(lms: str) -> FeedbackUpload | None:
    """How this LMS takes feedback in bulk, or None if it has no way."""
    return SYSTEMS[lms].feedback
