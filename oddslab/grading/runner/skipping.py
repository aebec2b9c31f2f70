"""Report and pass over a statement that needs the student's own computer.

This runs in the student's process. Any other error stops its cell, as it does in Jupyter.
"""

import linecache
import sys
import traceback
from typing import Any

from oddslab.grading.runner.outputs import SKIPPED

# By name, to spare importing each one's library.
_LOCAL_ERRORS = {
    "OSError", "OperationalError",  # Files, folders, the network and databases.
    "ImportError", "SubprocessError", "UsageError",  # Packages, programs and extensions' magics.
    "StdinNotImplementedError", "TclError", "PyperclipException",  # Keyboard, screen, clipboard.
}  # fmt: skip
_LONGEST_QUOTE = 200


class Skipper:
    """Makes an IPython shell, which runs a cell a statement at a time, go on after a skip."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._run_code, self._showtraceback = shell.run_code, shell.showtraceback
        shell.run_code, shell.showtraceback = self._run_statement, self._show_error
        self._skipped_any = self._skipped_this = False

    async def _run_statement(self, *arguments: Any, **options: Any) -> bool:
        """Run one statement, and return whether the cell must stop."""
        self._skipped_this = False
        return await self._run_code(*arguments, **options) and not self._skipped_this

    def _show_error(self, *arguments: Any, **options: Any) -> None:
        error = sys.exception()
        self._skipped_this = error is not None and self._is_local(error)
        if error is None or not self._skipped_this:
            self._showtraceback(*arguments, **options)
            return
        self._skipped_any = True
        report = _describe(error)
        self._shell._showtraceback(type(SKIPPED, (), {}), report, [f"{SKIPPED}: {report}"])

    def _is_local(self, error: BaseException) -> bool:
        if isinstance(error, KeyboardInterrupt | MemoryError):
            return False
        # What was skipped may have defined any name, as `from theirs import *` does.
        if isinstance(error, NameError) and self._skipped_any:
            return True
        causes: list[BaseException] = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
            causes.append(cause)
        return any(kind.__name__ in _LOCAL_ERRORS for each in causes for kind in type(each).mro())


def _describe(error: BaseException) -> str:
    """The error, and the innermost piece of the notebook's own code that led to it."""
    subject, stack = "A statement", error.__traceback__
    for (frame, _), step in zip(
        traceback.walk_tb(stack), traceback.extract_tb(stack), strict=False
    ):
        if frame.f_globals.get("__name__") == "__main__" and step.lineno and step.line:
            lines = linecache.getlines(step.filename)[step.lineno - 1 : step.end_lineno]
            subject = f"`{' '.join(line.strip() for line in lines)[:_LONGEST_QUOTE]}`"
    return f"{subject} failed with {type(error).__name__}: {str(error)[:_LONGEST_QUOTE]}"
