"""Slack, through Bolt in Socket Mode. It needs asyncio."""

from collections.abc import Mapping

from adapters.slack.api import Api
from adapters.slack.errors import APP_TOKEN, BOT_TOKEN, Token
from adapters.slack.platform import Slack
from referee.channels import ChatPlatform
from referee.errors import RefereeError

__all__ = ["from_env"]


def from_env(environ: Mapping[str, str]) -> ChatPlatform:
    """Call it inside the running event loop. Nothing is sent until `connect`."""
    bot, app = _read(BOT_TOKEN, environ), _read(APP_TOKEN, environ)
    if bot.startswith(APP_TOKEN.prefix) and app.startswith(BOT_TOKEN.prefix):
        raise RefereeError(
            f"{BOT_TOKEN.variable} and {APP_TOKEN.variable} are swapped. The first must start "
            f"with {BOT_TOKEN.prefix} and the second with {APP_TOKEN.prefix}."
        )
    if bot.startswith((APP_TOKEN.prefix, "xoxp-")):
        raise RefereeError(f"{BOT_TOKEN.variable} holds the wrong kind of token. {BOT_TOKEN.cure}")
    if app.startswith("xox"):
        raise RefereeError(f"{APP_TOKEN.variable} holds the wrong kind of token. {APP_TOKEN.cure}")
    url = environ.get("REFEREE_SLACK_API_URL") or "https://slack.com/api/"
    if not url.startswith(("http://", "https://")):
        raise RefereeError("REFEREE_SLACK_API_URL must look like https://slack.com/api/.")
    return Slack(Api(url, bot, app))


def _read(token: Token, environ: Mapping[str, str]) -> str:
    value = environ.get(token.variable, "").strip()
    if not value:
        raise RefereeError(f"Slack needs {token.variable} too. {token.cure}")
    if not all("!" <= character <= "~" for character in value):
        raise RefereeError(f"{token.variable} has a stray character in it. {token.cure}")
    return value
