"""Plugs oddslab into nbgrader.

Add your own settings at the end. If this file is missing or has an error, `nbgrader autograde` and
`generate_feedback` stop. The late penalty and the limits are in course.toml.
"""

from pathlib import Path

from oddslab.grading.course import point_nbgrader_at
from oddslab.tutor.prompts import CODE_STUB, TEXT_STUB

c = get_config()  # noqa: F821

point_nbgrader_at(c, Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "oddslab"

c.ClearSolutions.code_stub = CODE_STUB
c.ClearSolutions.text_stub = TEXT_STUB
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.LockCells",
    "nbgrader.preprocessors.ClearSolutions",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
    "oddslab.grading.plugins.SaveHandout",
]

c.Autograde.pre_convert_hook = "oddslab.grading.plugins.name_the_notebook"
c.Autograde.exporter_class = "oddslab.grading.plugins.SubmissionReader"
c.Autograde.sanitize_preprocessors = ["oddslab.grading.plugins.Repair"]
c.Autograde.autograde_preprocessors = [
    "oddslab.grading.plugins.RunConfined",
    "oddslab.grading.plugins.Judge",
    "nbgrader.preprocessors.CheckCellMetadata",
]

c.GenerateFeedback.exporter_class = "oddslab.grading.plugins.FeedbackPage"
c.GenerateFeedback.preprocessors = []

c.ExchangeFactory.collect = "oddslab.grading.exchange.Collect"
c.ExportApp.plugin_class = "oddslab.grading.plugins.ExportMarks"
