"""How long to wait before trying again, wherever something can fail for a while."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from attrs import define, field

from referee.api.posts import SECOND, Millis
from referee.ports.channels import TryLater
from referee.ports.scheduler import Clock

T = TypeVar("T")


@define
class BackOff:
    """Each wait is twice the last, or else what the platform asked for."""

    first: Millis = SECOND // 2
    longest: Millis = 8 * SECOND
    _last: Millis = field(default=0, init=False)

    def after(self, error: BaseException | None = None) -> Millis:
        self._last = min(max(self.first, 2 * self._last), self.longest)
        return (isinstance(error, TryLater) and error.after) or self._last

    def reset(self) -> None:
        self._last = 0

    async def retry(
        self,
        clock: Clock,
        attempt: Callable[[], Awaitable[T]],
        passing: tuple[type[Exception], ...],
        failed: Callable[[Exception], None] = lambda error: None,
    ) -> T:
        """Until it succeeds, or fails in some other way."""
        while True:
            try:
                return await attempt()
            except passing as error:
                failed(error)
                await clock.sleep(self.after(error))
