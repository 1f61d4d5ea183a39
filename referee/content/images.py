"""A host's pictures."""

from io import BytesIO
from pathlib import Path

from referee.content.files import Source, Upload, read_bytes
from referee.errors import RefereeError, quoted

LARGEST = 4 * 2**20
LONGEST_SIDE = 5000


def load(pack: Source, name: str, letter: str) -> bytes:
    """A row's picture, if it has one, as PNG or JPEG."""
    from PIL import Image

    path: Source
    if isinstance(pack, Upload) and letter in pack.pictures:
        path = Upload(f"The photo for {letter}", pack.pictures[letter])
    elif not name:
        return b""
    elif isinstance(pack, Upload):
        raise RefereeError(f"{quoted(name)} has not come. Send it as a photo captioned {letter}.")
    else:
        path = _find(pack.parent, name)
    data = read_bytes(path, LARGEST)
    try:
        with Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as image:
            if max(image.size) > LONGEST_SIDE:
                raise Image.DecompressionBombError
            image.load()
            if image.format in ("PNG", "JPEG", "MPO"):
                return data
            image.convert("RGBA").save(converted := BytesIO(), "PNG")
            return converted.getvalue()
    except Image.DecompressionBombError:
        raise RefereeError(f"{path.name} is over {LONGEST_SIDE:,} pixels. Shrink it.") from None
    except (OSError, ValueError, SyntaxError):
        raise RefereeError(f"{path.name} is damaged or no picture. Save it as PNG.") from None


def _find(folder: Path, name: str) -> Path:
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        if path.is_relative_to(folder.resolve()):
            # A pack made on Windows or macOS may spell the name in another letter case.
            alike = (
                file for file in path.parent.iterdir() if file.name.lower() == path.name.lower()
            )
            if (found := path if path.exists() else next(alike, None)) and found.is_file():
                return found
    except OSError:
        pass
    raise RefereeError(f"there is no file {quoted(name)} beside the pack. Put the picture there.")
