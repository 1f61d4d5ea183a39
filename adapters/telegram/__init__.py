"""Telegram, through python-telegram-bot and long polling."""

from adapters.telegram.platform import from_env

__all__ = ["from_env"]
