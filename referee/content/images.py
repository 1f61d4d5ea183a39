"""A host's pictures."""

from io import BytesIO

from referee.content.files import Source, read_bytes
from referee.errors import RefereeError

LARGEST = 4 * 2**20
LONGEST_SIDE = 5000


def load(source: Source) -> bytes:
    """As PNG or JPEG."""
    from PIL import Image

    data = read_bytes(source, LARGEST)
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
        raise RefereeError(f"{source.name} is over {LONGEST_SIDE:,} pixels. Shrink it.") from None
    except (OSError, ValueError, SyntaxError):
        raise RefereeError(f"{source.name} is damaged or no picture. Save it as PNG.") from None
