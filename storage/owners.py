"""Who is alive, on one machine.

Each owner holds a lock on a file of its own, which the system frees the instant the process dies.
"""

import secrets
from pathlib import Path

from filelock import FileLock, Timeout


class Owners:
    def __init__(self, folder: Path) -> None:
        self.me = secrets.token_hex(8)
        self._folder = folder
        self._mine: FileLock | None = None

    def enter(self) -> None:
        if self._mine is None:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._mine = self._lock(self.me)
            self._mine.acquire()

    def leave(self) -> None:
        if self._mine is not None:
            self._mine.release()
            Path(self._mine.lock_file).unlink(missing_ok=True)
            self._mine = None

    def listed(self) -> list[str]:
        return [file.name for file in self._folder.glob("*")]

    def is_alive(self, owner: str) -> bool:
        """Call this inside a write transaction, or one caller could take another for the owner."""
        if not owner.isalnum() or not (self._folder / owner).exists():
            return False
        try:
            with self._lock(owner):
                pass
        except Timeout:
            return True
        (self._folder / owner).unlink(missing_ok=True)
        return False

    def _lock(self, owner: str) -> FileLock:
        return FileLock(self._folder / owner, blocking=False, mode=0o600, thread_local=False)
