"""Display names. A message carries only an account, and must not wait long for more."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic

from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.errors import sorting
from referee.api.posts import Person
from referee.ports.channels import Trouble

CAPACITY = 2000
FRESH_FOR = 600


class Names:
    def __init__(self, web: AsyncWebClient) -> None:
        self._web = web
        self._known: dict[str, tuple[str, float]] = {}
        self._asking: dict[str, asyncio.Task[None]] = {}

    def person(self, account: str) -> Person:
        return Person(account, self._known[account][0] if account in self._known else account)

    async def learn(self, accounts: Iterable[str], patience: float) -> None:
        """Only a new name is waited for, and a late answer is kept for the next message."""
        awaited = []
        for account in set(accounts):
            known = self._known.get(account)
            if account not in self._asking and (not known or monotonic() > known[1]):
                self._asking[account] = asyncio.create_task(self._ask(account))
            if not known:
                awaited.append(self._asking[account])
        if awaited:
            await asyncio.wait(awaited, timeout=patience)

    async def close(self) -> None:
        for task in self._asking.values():
            task.cancel()
        await asyncio.gather(*self._asking.values(), return_exceptions=True)

    async def _ask(self, account: str) -> None:
        try:
            with suppress(Trouble), sorting({}):
                user = (await self._web.users_info(user=account))["user"]
                profile = user.get("profile", {})
                name = profile.get("display_name") or profile.get("real_name") or user.get("name")
                self._known.pop(account, None)
                self._known[account] = (name or account, monotonic() + FRESH_FOR)
                if len(self._known) > CAPACITY:
                    del self._known[next(iter(self._known))]
        finally:
            del self._asking[account]
