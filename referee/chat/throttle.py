"""The limit on how fast one person may talk."""

from collections import Counter

from referee.api.posts import SECOND, Millis

MOST, SPAN = 100, 30 * SECOND


class Throttle:
    """Counts by the platform's clock, so that a backlog that arrives at once is no flood."""

    def __init__(self) -> None:
        self._period = 0
        self._counts: Counter[str] = Counter()

    def excess(self, account: str, sent: Millis) -> int:
        """How far over the limit this message is, if it is."""
        if sent // SPAN < self._period:
            return 0
        if sent // SPAN > self._period:
            self._period, self._counts = sent // SPAN, Counter()
        self._counts[account] += 1
        return max(0, self._counts[account] - MOST)
