"""Taking in: from an LMS's download and roster to submissions, and from marks to its import file.

Nothing here keeps state, or decides which of a student's submissions is current. All that is
particular to one LMS is in the file of its name.
"""

from oddslab.grading.intake.download import Download, read_collected, read_download
from oddslab.grading.intake.files import Unreadable
from oddslab.grading.intake.import_files import ImportFile, import_file
from oddslab.grading.intake.lms import PLAIN, UNKNOWN_LATENESS, Roster, Submission
from oddslab.grading.intake.matching import Matches, match_roster
from oddslab.grading.intake.notebooks import Cell, Notebook, read_notebook
from oddslab.grading.intake.plain import RECEIPT, TIME
from oddslab.grading.intake.roster import read_roster
from oddslab.grading.intake.systems import feedback_upload
from oddslab.grading.intake.tables import write_csv
from oddslab.grading.intake.text import IntakeError, known_ids, quoted, safe_name, with_hash, words
