"""Settings of the interpreter that suit a server. They are the process's, so its owner asks."""

import gc
import sys


def collect_seldom() -> None:
    """The default spends a tenth of the start-up on collecting nothing."""
    gc.set_threshold(50_000)


def tune() -> None:
    """Call it once the matches are loaded."""
    # A full collection over thousands of matches stops the loop for most of a second.
    gc.freeze()
    collect_seldom()
    # The store's thread gives up the GIL at each statement, and would wait 5 ms to get it back.
    sys.setswitchinterval(0.0002)
