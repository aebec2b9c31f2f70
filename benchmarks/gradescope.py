"""Peak memory and processor time of a command and all that it starts, together.

In an autograder's image, with a submission in place:

    /opt/oddslab/bin/python gradescope.py /autograder/run_autograder
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress

import psutil


def memory_of_descendants() -> tuple[int, int]:
    """With each shared page counted once, and then once for each process that has it."""
    shared_once = resident = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            pages = process.memory_full_info()
            shared_once, resident = shared_once + pages.pss, resident + pages.rss
    return shared_once, resident


def main(command: list[str]) -> None:
    samples, began = [(0, 0)], time.monotonic()
    with subprocess.Popen(command) as run:
        while run.poll() is None:
            samples.append(memory_of_descendants())
            time.sleep(0.05)
    pss, rss = (max(column) / 2**20 for column in zip(*samples, strict=True))
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"Peak {pss:.0f} MB (PSS) or {rss:.0f} MB (RSS), {used.ru_utime + used.ru_stime:.1f} s of "
        f"processor, {time.monotonic() - began:.0f} s by the clock, exit status {run.returncode}"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
