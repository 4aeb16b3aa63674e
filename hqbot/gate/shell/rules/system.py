"""Harm to the machine: its disks, its permissions, its vital files and its processes."""

import re
from collections.abc import Iterator, Sequence

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.paths import Stake, absolute, is_device, is_everything, stake

_FORMATTERS = re.compile(r"mkfs(\..+)?|newfs(_.+)?|mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard|pvcreate|pvremove")
# Program: a pattern for the arguments with which it changes the device that it is given.
_DISK_TOOLS = {
    "wipefs": r"^(?!.*(-n|--no-act)\b).*(-\w*[ao]|--all)",
    **dict.fromkeys(("fdisk", "gdisk", "cfdisk"), r"^(?!.*(-l|--list)\b)"),
    "sfdisk": r"^(?!.*(-[ldJ]|--list|--dump|--json)\b)",
    "sgdisk": r"(^| )(-[Zzodn]|--zap|--clear|--delete)",
    "parted": r"\b(mklabel|mktable|mkpart|rm)\b",
    "cryptsetup": r"\b(luksFormat|luksErase|erase)\b",
    "hdparm": r"--security-erase",
    "nvme": r"^(format|sanitize)",
    "badblocks": r"(^| )-\w*w",
    "mdadm": r"--zero-superblock|--create",
}
_VOLUME_WIPE = re.compile(
    r"diskutil (erase|zeroDisk|randomDisk|secureErase|partitionDisk|reformat|apfs (delete|erase))"
    r"|(zfs|zpool) destroy (?!-\w*n)|zpool labelclear |(lvremove|vgremove) ",
    re.IGNORECASE,
)
_VOLUME_TOOLS = names("diskutil zfs zpool lvremove vgremove")
_POWER = names("shutdown reboot poweroff halt")
_DISK_VARIABLE = re.compile(r"\$(\w+_)?(DEV|DEVICE|DISK|PART|PARTITION|DRIVE)$", re.IGNORECASE)
_VITAL_FILE = re.compile(r"/etc/(passwd|shadow|group|sudoers|fstab)|/boot/.+|/proc/sysrq-trigger")
_KEPT_IN_HOME = re.compile(r"\.(bashrc|zshrc|profile|bash_profile|gitconfig|ssh/(id_\w+|authorized_keys|config))")


def check_redirections(command: Command, place: Place) -> Iterator[str]:
    yield from _overwriting(command.writes, command.cwd)
    if any(_KEPT_IN_HOME.fullmatch(_from_home(path, command.cwd, place)) for path in command.truncates):
        yield "delete_settings"
    if command.is_fork_bomb:
        yield "fork_bomb"


def check(command: Command, place: Place) -> Iterator[str]:
    program, args = command.program, command.args
    if program in ("dd", "dcfldd"):
        outputs = [arg[3:] for arg in args if arg.startswith("of=")]
        yield from ["device_write"] if any(map(_DISK_VARIABLE.search, outputs)) else _overwriting(outputs, command.cwd)
    elif program in ("tee", "shred", "truncate"):
        options = parse(args)
        targets = [path for path in options.operands if is_device(path, command.cwd) or not options.has("-a --append")]
        yield from _overwriting(targets, command.cwd)
    elif program in ("cp", "mv", "install", "ddrescue"):
        yield from _overwriting(parse(args).operands[1:][-1:], command.cwd)
    elif program == "tar" and (options := parse(args, "-f --file")).has("-c --create"):
        yield from _overwriting(options.values("-f --file"), command.cwd)
    elif program in ("chmod", "chown", "chgrp"):
        yield from _permissions(command, place)
    elif _wipes_disk(command):
        yield "device_write"
    elif program == "crontab" and parse(args, "-u").has("-r"):
        yield "delete_settings"
    elif _ends_every_process(command):
        yield "kill_everything"


def _ends_every_process(command: Command) -> bool:
    if command.program == "kill":
        return command.args[1:][-1:] == ["-1"] and command.args[0] not in ("-0", "-l")
    if command.program == "systemctl":
        return bool(_POWER.intersection(parse(command.args).operands[:1]))
    is_systems = command.program in _POWER and re.fullmatch(r"((/usr)?/sbin/)?\w+", command.argv[0])
    return bool(is_systems) and not parse(command.args).has("-c -k --show")


def _from_home(path: str, cwd: str, place: Place) -> str:
    return absolute(path, cwd).removeprefix(f"{place.user_home}/")


def _overwriting(paths: Sequence[str], cwd: str) -> Iterator[str]:
    for path in paths:
        if is_device(path, cwd):
            yield "device_write"
        elif _VITAL_FILE.fullmatch(absolute(path, cwd)):
            yield "system_file"


def _wipes_disk(command: Command) -> bool:
    program, args = command.program, command.args
    if program in _VOLUME_TOOLS:
        return bool(_VOLUME_WIPE.match(" ".join([program, *args])))
    if _FORMATTERS.fullmatch(program) and args and _DISK_VARIABLE.search(args[-1]):
        return True
    if not any(arg.startswith("/dev/") and not arg.startswith(("/dev/shm/", "/dev/loop")) for arg in args):
        return False
    return bool(_FORMATTERS.fullmatch(program) or re.search(_DISK_TOOLS.get(program, "(?!)"), " ".join(args)))


def _permissions(command: Command, place: Place) -> Iterator[str]:
    options = parse(command.args)
    for path in options.operands:
        sweeping = options.has("-R --recursive") or is_everything(path) or path == "/"
        if sweeping and stake(path, command.cwd, place) in (Stake.SYSTEM, Stake.HOME):
            yield "system_permissions"
