"""Files kept at the top of the repository and copied into the wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


def read(name: str) -> str:
    return (_ROOT / name).read_text(encoding="utf-8")
