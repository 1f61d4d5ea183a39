"""The server's settings: the environment's, and under them those that `referee setup` saved.

They are never put into `os.environ`, where every worker would inherit the tokens. No message quotes
a line of the file, since any part of one may be a token.
"""

import os
import tempfile
from collections.abc import Mapping
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import TypeAlias

from dotenv.parser import Binding, parse_stream
from platformdirs import user_config_path

from referee.content.files import LARGEST_TEXT, decode, read_bytes
from referee.errors import RefereeError

Settings: TypeAlias = Mapping[str, str]

TOKENS = {
    "slack": ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"),
    "telegram": ("TELEGRAM_BOT_TOKEN",),
    "discord": ("DISCORD_BOT_TOKEN",),
}
DRAFTS = {tokens[0]: f"{tokens[0]}_UNFINISHED" for tokens in TOKENS.values()}
"""Where a good token waits for the rest of its platform's set-up, unused by the server."""
HOSTS, WEB = "REFEREE_HOSTS", "REFEREE_WEB"
NAMES = (
    *(token for tokens in TOKENS.values() for token in tokens),
    HOSTS,
    WEB,
    "REFEREE_WEB_HOSTS",
    "REFEREE_WEB_URL",
    "REFEREE_METRICS",
    *(f"REFEREE_{platform.upper()}_API_URL" for platform in TOKENS),
)
QUOTES = "\"'`‘’“”„«»"
_HEADING = "# Written by `referee setup`. It holds the bot's tokens, so show it to nobody.\n"


def path() -> Path:
    if chosen := os.environ.get("REFEREE_CONFIG"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (as for the database)
    return user_config_path("referee", appauthor=False) / "referee.env"


def current() -> Settings:
    kept, given = saved(), from_environment()
    for tokens in TOKENS.values():
        # Tokens of two Slack apps would each pass their check, and the bot would hear nothing.
        changed = [t for t in tokens if t in given and given[t] != kept.get(t)]
        left = [t for t in tokens if t in kept and t not in given]
        if changed and left:
            raise RefereeError(
                f"{changed[0]} is set in the environment, but {left[0]} only in {path()}, so they "
                "may belong to different apps. Set both in the environment, or neither."
            )
    return {**kept, **given}


def from_environment() -> Settings:
    """An empty variable counts as unset: Docker Compose passes on all of them."""
    return {name: value for name in NAMES if (value := os.environ.get(name, "").strip())}


def saved() -> Settings:
    found: dict[str, str] = {}
    for line in _lines():
        name, value = _name(line), (line.value or "").strip(f"{QUOTES} \t")
        if line.error or (name and line.value is None) or "\n" in value:
            raise _mistake(line, "is not of the form NAME=value. Mend it, or delete it.")
        if name == "REFEREE_DB":  # Or else every command, even `play`, would have to read the file.
            raise _mistake(line, "sets REFEREE_DB. Set that in the environment, or use --db.")
        if name and name not in (*NAMES, *DRAFTS.values()):
            nearest = get_close_matches(name, NAMES, n=1)
            cure = f"Did you mean {nearest[0]}?" if nearest else "Delete it."
            raise _mistake(line, f"sets nothing that the referee knows. {cure}")
        if value and found.setdefault(name, value) != value:
            raise _mistake(line, f"sets {name} for a second time. Delete one of the two.")
    return found


def save(changes: Settings) -> None:
    """An empty value removes its line. All other lines stay, comments included."""
    kept = "".join(line.original.string for line in _lines() if _name(line) not in changes)
    added = "".join(f"{name}={value}\n" for name, value in changes.items() if value)
    try:
        _write(path().resolve(), f"{(kept.strip() or _HEADING).strip()}\n{added}")
    except OSError as error:
        raise RefereeError(
            f"Cannot save {path()}: {error.strerror}. Mend that, or set REFEREE_CONFIG to a file "
            "that you may write."
        ) from None


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.environ.get("REFEREE_CONFIG"):  # A folder that they chose may be used for much else.
        path().parent.chmod(0o700)
    handle, draft = tempfile.mkstemp(prefix=f"{file.name}-", dir=file.parent)  # mode 0600
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(handle)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _lines() -> list[Binding]:
    # Not Path.exists, which raises where a service may not look into the home folder.
    if not os.path.exists(file := path()):  # noqa: PTH110
        return []
    if not file.is_file():
        raise RefereeError(f"{file} is not a plain file. Set REFEREE_CONFIG to the name of one.")
    data = read_bytes(file, LARGEST_TEXT)
    try:
        text = decode(file.name, data, warn=lambda _: None)  # Only a comment can be misread.
    except RefereeError:
        raise RefereeError(f"{file} is not plain text. Delete it, and run setup again.") from None
    return list(parse_stream(StringIO(text, newline=None)))


def _name(line: Binding) -> str:
    return (line.key or "").upper()


def _mistake(line: Binding, what: str) -> RefereeError:
    text = line.original.string
    number = line.original.line + text.removesuffix(text.lstrip()).count("\n")
    return RefereeError(f"Line {number} of {path()} {what}")
