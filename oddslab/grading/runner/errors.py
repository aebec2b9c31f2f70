"""Failures that are the grader's, and so must never become a student's mark."""


class RunnerError(RuntimeError):
    """A notebook could not be run, through no fault of its own."""


class ConfinementUnavailable(RunnerError):
    """This system cannot keep a student's code away from the instructor's files."""
