"""A host's files, read within limits and in whatever encoding they were saved."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

from attrs import field, frozen

from referee.errors import RefereeError, quoted

LARGEST_TEXT = 2 * 2**20
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gbk", "cp949", "cp950"]


@frozen
class Upload:
    """A pack that came through chat. No name in it is ever looked up in the file system."""

    name: str
    data: bytes = field(repr=False)
    pictures: Mapping[str, bytes] = field(factory=dict, repr=False)
    """Photos sent after it, by upper-case letter or `EXAMPLE`. Each is that row's image."""


Source: TypeAlias = Path | Upload


def read_bytes(source: Source, largest: int) -> bytes:
    try:
        with BytesIO(source.data) if isinstance(source, Upload) else source.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise RefereeError(f"Cannot read {source}: {error.strerror}. Check the path.") from None
    if len(data) > largest:
        raise RefereeError(f"{source.name} is too large: the limit is {largest // 2**20} MB.")
    return data


def decode(name: str, data: bytes, warn: Callable[[str], None]) -> str:
    if len(data) > LARGEST_TEXT:
        raise RefereeError(
            f"{name} is too large for a table: the limit is {LARGEST_TEXT // 2**20} MB."
        )
    encoding = _unicode_encoding(data)
    text = data.decode(encoding or _guess_encoding(data), errors="replace")
    if data.startswith(b"%PDF") or "\0" in text:
        raise RefereeError(f"{name} is not a text table or a workbook. Save it as xlsx or CSV.")
    if not encoding and (word := re.search(r"\w{,20}[^\0-\x7f]\w*", text)):
        warn(
            f"{name} is not UTF-8, so I guessed its encoding. If {quoted(word[0])} "
            "looks wrong, save it as CSV UTF-8."
        )
    return normalised(text)


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\xa0", " ")


def _unicode_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.count(0) > len(data) // 4:
        return "utf-16-le" if data[0] else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _guess_encoding(data: bytes) -> str:
    # Detection misreads a stray accent, so it is trusted only with whole words of another script.
    if re.search(rb"[\x80-\xff]{4}", data):
        from charset_normalizer import from_bytes

        if guess := from_bytes(data, cp_isolation=_OTHER_SCRIPTS).best():
            return guess.encoding
    # These are Polish letters in one Western encoding, and unlikely signs in the other.
    return "cp1250" if re.search(rb"[\xb3\xb9\x9f][a-z]", data) else "cp1252"
