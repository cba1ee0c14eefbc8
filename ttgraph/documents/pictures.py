"""Pictures that a template names or holds."""

import base64
import io
from pathlib import Path
from urllib.parse import unquote

MAX_BYTES = 30_000_000
MEDIA_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "gif": "image/gif", "svg": "image/svg+xml"}


def picture_type(content: bytes) -> str | None:
    """`png`, `jpeg`, `gif` or `svg`, by the content and not by the name."""
    for start, name in ((b"\x89PNG", "png"), (b"\xff\xd8\xff", "jpeg"), (b"GIF8", "gif")):
        if content.startswith(start):
            return name
    head = content[:1000].lstrip(b"\xef\xbb\xbf \r\n\t")
    return "svg" if head.startswith(b"<") and b"<svg" in head else None


def read_picture(source: str, folder: Path) -> bytes | None:
    """The file or the inline data that `source` names. Nothing but a picture is ever taken."""
    try:
        if source.startswith("data:"):
            content = base64.b64decode(source.partition(";base64,")[2])
        else:
            path = folder / unquote(source)
            fits = path.is_file() and path.stat().st_size <= MAX_BYTES
            content = path.read_bytes() if fits else b""
    except (OSError, ValueError):
        return None
    return content if picture_type(content) else None


def size_in_points(content: bytes) -> tuple[float, float] | None:
    """The natural size of a PNG, JPEG or GIF picture, or None if it cannot be read."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content)) as image:
            dots = float(image.info.get("dpi", (96,))[0])
            scale = 72 / (dots if dots >= 30 else 96)
            return image.width * scale, image.height * scale
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
