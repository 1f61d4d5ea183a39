"""The server's log: one JSON object a line, on standard error, with no token and no secret."""

import json
import logging
from collections.abc import Collection
from datetime import UTC, datetime

from referee.errors import place_of

OURS = ("referee", "adapters", "storage")


class _Json(logging.Formatter):
    def __init__(self, tokens: Collection[str]) -> None:
        super().__init__()
        self._tokens = tokens

    def format(self, record: logging.LogRecord) -> str:
        # Libraries log URLs with tokens in them, and whole payloads, so only their place is kept.
        ours = record.name.partition(".")[0] in OURS
        message = (
            record.getMessage() if ours else f"a report from {record.filename}:{record.lineno}"
        )
        for token in self._tokens:
            message = message.replace(token, "[token]")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
        }
        if record.exc_info and (error := record.exc_info[1]) and error.__traceback__:
            line["error"] = place_of(error)
        return json.dumps(line)


def configure(tokens: Collection[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json(tokens))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in OURS:
        logging.getLogger(name).setLevel(logging.INFO)
