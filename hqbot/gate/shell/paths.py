"""What would be lost with a path. Judged from its spelling alone: the disk is never read."""

import posixpath
import re
from enum import Enum, auto
from fnmatch import fnmatchcase

from hqbot.gate.shell.model import UNKNOWN, Place, is_unknown
from hqbot.gate.shell.options import names


class Stake(Enum):
    NOTHING = auto()
    OUTSIDE = auto()
    KEYS = auto()
    PROJECT = auto()
    HISTORY = auto()
    HOME = auto()
    SYSTEM = auto()


_MAX_PATH = 4096
_EVERYTHING = re.compile(r"\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*|\.\.\?\*")
_DEVICE = re.compile(
    r"/dev/((sd|hd|vd|xvd|nvme|mmcblk|r?disk|md|dm-|nbd|mtd|vg|ada?\d|da\d).*|k?mem|root"
    r"|(?!(shm|fd|pts|tcp|udp|serial|usb|bus|input|snd|mqueue)/)[^/]+/.+)"  # /dev/GROUP/VOLUME
)

_SYSTEM_FOLDERS = names(
    "bin boot dev etc lib lib32 lib64 proc sbin sys usr System "
    "home media mnt nix opt root run snap srv tmp var Applications Library Users Volumes private "
    "usr/bin usr/sbin usr/lib usr/lib64 usr/local usr/local/bin usr/local/lib usr/share usr/include var/lib var/log "
    "System/Library etc/passwd etc/shadow etc/group etc/sudoers etc/fstab etc/ssh etc/systemd"
)
_TEMP = ("/tmp/", "/var/tmp/", "/var/folders/", "/dev/shm/", "/var/cache/", "/var/lib/apt/lists/", "/run/user/")
_REPLACEABLE = ("/var/log/", "/usr/local/")
_PROJECT_IN_CONTAINER = ("/app/", "/workspace/", "/usr/src/app/", "/code/")
_REGENERATED = re.compile(
    r"node_modules|__pycache__|\.?venv|build|dist|target|out|coverage|htmlcov|\.?te?mp|[._\w-]*[cC]aches?|DerivedData"
    r"|\.(next|nuxt|tox|nox|turbo|terraform|DS_Store|Trash)|.*\.(pyc|egg-info|tmp|swp)"
)
_KEYS = names(".ssh .gnupg .aws .kube .password-store")
_HARMLESS_KEY_FILES = re.compile(r"known_hosts.*|.*\.(sock|lock)|.*cache")
_HOME_SETTINGS = names(
    ".config .local .local/share .local/bin .claude .codex .docker .azure .config/gcloud .config/gh .mozilla .dotfiles "
    ".bashrc .zshrc .profile .bash_profile .gitconfig .netrc"
)
_GIT_RECORDS = names("objects refs logs HEAD packed-refs index config modules")


def absolute(path: str, cwd: str) -> str:
    """A path that starts with something unknown is UNKNOWN."""
    joined = path if is_unknown(path[:1]) else posixpath.join(cwd, path)
    if not joined.startswith("/") or len(joined) > _MAX_PATH:
        return UNKNOWN
    return posixpath.normpath("/" + joined.lstrip("/"))


def is_device(path: str, cwd: str) -> bool:
    return bool(_DEVICE.fullmatch(absolute(path, cwd)))


def is_everything(path: str) -> bool:
    """Whether the last part is a glob for all that a folder holds."""
    return bool(_EVERYTHING.fullmatch(posixpath.basename(path.rstrip("/"))))


def is_regenerated(path: str) -> bool:
    return any(_REGENERATED.fullmatch(part) for part in path.split("/"))


def is_temporary(path: str) -> bool:
    return path.removeprefix("/private").startswith(_TEMP)


def stake(spelled: str, cwd: str, place: Place) -> Stake:
    path = folder = absolute(spelled, cwd)
    if not spelled or path == UNKNOWN:
        return Stake.NOTHING
    while is_everything(folder):
        folder = posixpath.dirname(folder)
    home, project = str(place.user_home), str(place.project)
    if folder == "/":
        return Stake.SYSTEM
    if _holds(folder, home):
        return Stake.HOME
    if _holds(folder, project):
        return Stake.SYSTEM if folder[1:] in _SYSTEM_FOLDERS and not is_temporary(path) else Stake.PROJECT
    if _holds(folder, str(place.hqbot_home)):
        return Stake.KEYS
    if folder.startswith(f"{project}/") and project != home:
        return _in_project(folder[len(project) + 1 :].split("/"))
    if folder.startswith(f"{place.hqbot_home}/"):
        return Stake.KEYS
    if folder.startswith(f"{home}/"):
        return _in_home(folder[len(home) + 1 :])
    if cwd == UNKNOWN and folder.startswith(_PROJECT_IN_CONTAINER):
        return Stake.NOTHING
    return Stake.NOTHING if is_temporary(path) else _in_system(re.sub(r"^/private(?=/)", "", folder))


def _holds(glob: str, path: str) -> bool:
    """Whether the glob matches the path or one of its parents."""
    globs, parts = glob.split("/"), path.split("/")
    return len(globs) <= len(parts) and all(_matches(part, each) for part, each in zip(parts, globs, strict=False))


def _matches(name: str, glob: str) -> bool:
    if name == glob or not any(wildcard in glob for wildcard in "*?["):
        return name == glob
    return name.startswith(".") == glob.startswith(".") and fnmatchcase(name, glob)


def _in_project(parts: list[str]) -> Stake:
    records = len(parts) == 1 or (parts[1] in _GIT_RECORDS and len(parts) == 2) or parts[1:] == ["refs", "heads"]
    return Stake.HISTORY if _matches(".git", parts[0]) and records else Stake.NOTHING


def _in_home(inside: str) -> Stake:
    top, _, rest = inside.partition("/")
    if top in _KEYS:
        return Stake.NOTHING if _HARMLESS_KEY_FILES.fullmatch(rest) else Stake.KEYS
    if inside in _HOME_SETTINGS or inside.startswith("Library/Keychains"):
        return Stake.KEYS
    # A tool's own dot folder and a single download can be fetched again.
    replaceable = top.startswith(".") or inside.startswith(("Downloads/", "go/pkg", "Library/Logs/"))
    return Stake.NOTHING if replaceable or is_regenerated(inside) else Stake.OUTSIDE


def _in_system(path: str) -> Stake:
    inside = path[1:]
    if any(_matches(folder, inside) for folder in _SYSTEM_FOLDERS) or _DEVICE.fullmatch(path):
        return Stake.SYSTEM
    if posixpath.dirname(path) in ("/home", "/Users"):
        return Stake.HOME
    if path.startswith(("/boot/", "/System/")) or posixpath.dirname(path) in ("/bin", "/sbin", "/lib", "/lib64"):
        return Stake.SYSTEM
    return Stake.NOTHING if path.startswith(_REPLACEABLE) or is_regenerated(inside) else Stake.OUTSIDE
