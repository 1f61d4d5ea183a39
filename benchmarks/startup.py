"""Time from `referee play` to its first prompt in a terminal, beside a bare interpreter's start."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pexpect

RUNS = 21
PROMPT, EDITOR = "›", "\x1b[?2004h"  # the line editor turns on bracketed paste


def seconds_until(texts: list[str], command: str, *arguments: str) -> list[float]:
    began, times = time.perf_counter(), []
    with pexpect.spawn(command, list(arguments), encoding="utf-8") as child:
        for text in texts:
            child.expect_exact(text)
            times.append(time.perf_counter() - began)
    return times


def main() -> None:
    referee = str(Path(sys.executable).with_name("referee"))
    for game in sys.argv[1:] or ["mystery-sign"]:
        bare, played = [], []
        for _ in range(RUNS):
            bare += seconds_until([PROMPT], sys.executable, "-c", f"print('{PROMPT}')")
            with tempfile.TemporaryDirectory() as folder:
                arguments = "play", game, "--db", f"{folder}/new.db"
                played.append(seconds_until([PROMPT, EDITOR], referee, *arguments))
        for what, times in zip(("prompt", "countdown"), zip(*played, strict=True), strict=True):
            print(
                f"{game}, {what}: median {median(times):.2f} s, worst {max(times):.2f} s, "
                f"{median(times) / median(bare):.0f} times a bare interpreter"
            )


if __name__ == "__main__":
    main()
