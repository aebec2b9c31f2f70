"""Run students' notebooks: each in a fresh, confined process, with every accident survived."""

from oddslab.grading.runner.limits import (
    ACCIDENTS,
    CONTAINER_LIMITS,
    CRASHED,
    FLOODED,
    OUT_OF_MEMORY,
    TIMED_OUT,
    TOO_MANY_FILES,
    TOO_MANY_PROCESSES,
    Limits,
)
from oddslab.grading.runner.outputs import SKIPPED, Output
from oddslab.grading.runner.run import ConfinementUnavailable, Runner
from oddslab.grading.runner.session import RunnerError
