"""The images that a question names, so that it can be judged on a phone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from hqbot.documents.message import Attachment

_MOST_PICTURES = 6
_MOST_BYTES = 45 * 1024 * 1024
_MOST_NAME_CHARACTERS = 300
_ENDING = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp)(?![A-Za-z0-9_])")
# Where a path may begin: it can hold spaces, and Chinese puts none before it.
_START = re.compile(r"^|(?<=[\s`'\"(\[<:=,*])|(?<=[^\x00-\x7f])")
_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF8", b"RIFF")


def named_in(text: str, root: Path) -> list[Attachment]:
    """Only real images that lie inside `root` once `..` and links are resolved."""
    found: dict[Path, None] = {}
    for ending in list(_ENDING.finditer(text))[: 10 * _MOST_PICTURES]:
        line = text[max(0, ending.end() - _MOST_NAME_CHARACTERS) : ending.end()].rpartition("\n")[2]
        if picture := next((path for path in _readings(line, root) if _is_image_in(path, root)), None):
            found[picture] = None
    return [Attachment(path.name, image=str(path)) for path in list(found)[:_MOST_PICTURES]]


def _readings(line: str, root: Path) -> Iterator[Path]:
    """The paths that the end of this line could spell, longest first."""
    if re.search(r"(?i)https?://\S*$", line):
        return
    for start in _START.finditer(line):
        for name in dict.fromkeys([line[start.start() :], unquote(line[start.start() :])]):
            with suppress(OSError, ValueError, RuntimeError):
                yield (root / Path(name).expanduser()).resolve(strict=True)


def _is_image_in(path: Path, root: Path) -> bool:
    with suppress(OSError):
        if path.is_relative_to(root) and path.is_file() and path.stat().st_size <= _MOST_BYTES:
            with path.open("rb") as file:
                return file.read(8).startswith(_SIGNATURES)
    return False
