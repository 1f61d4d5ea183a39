"""Time from `referee play` to its first prompt in a terminal, beside a bare interpreter's start."""

import sys
import time
from pathlib import Path
from statistics import median

import pexpect

from benchmarks.measure import Figure, Trial

RUNS = 11
PROMPT, EDITOR = "›", "\x1b[?2004h"  # the line editor turns on bracketed paste


def seconds_until(texts: list[str], command: str, *arguments: str) -> list[float]:
    began, times = time.perf_counter(), []
    with pexpect.spawn(command, list(arguments), encoding="utf-8") as child:
        for text in texts:
            child.expect_exact(text)
            times.append(time.perf_counter() - began)
    return times


async def startup(trial: Trial) -> list[Figure]:
    """`referee play mystery-sign` starts in a pseudo-terminal on a new database, in turn with a
    bare interpreter, and is timed to its first prompt and to its live countdown.
    """
    referee = str(Path(sys.executable).with_name("referee"))
    bare, played = [], []
    for run in range(trial.size(RUNS)):
        bare += seconds_until([PROMPT], sys.executable, "-c", f"print('{PROMPT}')")
        arguments = "play", "mystery-sign", "--db", f"{trial.folder}/{run}.db"
        played.append(seconds_until([PROMPT, EDITOR], referee, *arguments))
    medians = map(median, zip(*played, strict=True))
    return [
        Figure(
            f"From `referee play` to the {what}",
            seconds,
            " s",
            detail=f"{seconds / median(bare):.0f}× a bare interpreter",
        )
        for what, seconds in zip(("first prompt", "countdown"), medians, strict=True)
    ]
