"""/verify. The chat only ever names a registered project and a tier; it cannot supply a command."""

import re
import threading
from dataclasses import replace

from hqbot.desk import verifying
from hqbot.documents.acceptance import Check
from hqbot.documents.message import Attachment, Block, Button, Message
from hqbot.errors import HqError
from hqbot.gate.results import Result
from hqbot.gate.verify import Tier
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.projects.process import Interrupted
from hqbot.telegram.request import FULL_STOPS, Command, Request

_MOST_BUTTONS = 30


def _verify(request: Request) -> None:
    # Phone keyboards turn two hyphens into a dash.
    text = re.sub(r"(?<!\S)(--|[—–]+)tier[\s=]*", "--tier=", request.text.rstrip(FULL_STOPS))
    words = [re.sub(r"^[—–]+", "--", word) for word in text.split()]
    home, names = request.home, [word for word in words if not word.startswith("--")]
    options = {word.lower() for word in words if word.startswith("--")}
    is_a_project = len(names) == 1 and any(one.name == names[0] for one in home.registry.projects())
    if names and names[-1].lower() in ("quick", "full") and not is_a_project:
        options.add(f"--tier={names.pop().lower()}")
    if len(names) > 1 or not options <= {"--tier=quick", "--tier=full", "--all"}:
        raise HqError(t("verify.usage"))
    tier: Tier = "full" if "--tier=full" in options else "quick"
    folders = [home.folder(one) for one in ([home.registry.named(names[0])] if names else home.registry.projects())]
    if not folders:
        raise HqError(t("board.empty"))
    if len(folders) > 1 and "--all" not in options:
        buttons = [[Button(folder.label, f"run {folder.id} {tier}")] for folder in folders[:_MOST_BUTTONS]]
        request.reply(Message([Block(t("verify.which_project"))], buttons))
        return
    for folder in folders:
        _show_run(replace(request, key=f"{request.key}:{folder.id}"), folder, tier)


def _show_run(request: Request, folder: Folder, tier: Tier) -> None:
    heading = Block(t("verify.running", project=folder.label, tier=tier), "heading")
    lines: dict[str, str] = {}
    lock = threading.Lock()

    def progress(check: Check, result: Result | None) -> None:
        with lock:
            lines[check.id] = result.line if result else f"⏳ {check.id}"
            request.reply(Message([heading, *map(Block, lines.values())]))

    request.reply(Message([heading]))
    try:
        request.reply(verifying.run(folder, tier, progress=progress).message(folder))
    except Interrupted:
        raise
    except HqError as error:
        request.reply(f"⚠️ {error}")


def _folder(request: Request) -> Folder:
    word = next(iter(request.words), "")
    folder = request.home.folder_by_id(int(word)) if re.fullmatch(r"[0-9]{1,9}", word) else None
    if folder is None:
        raise HqError(t("cards.project_removed"))
    return folder


def _run(request: Request) -> None:
    _show_run(request, _folder(request), "full" if "full" in request.words else "quick")


def _output(request: Request) -> None:
    folder = _folder(request)
    logs = verifying.failed_logs(folder)
    if not logs:
        raise HqError(t("verify.no_log"))
    attachments = [Attachment(f"{check_id}.txt", path.read_text(encoding="utf-8")) for check_id, path in logs.items()]
    request.reply(Message([Block(t("verify.log_of", project=folder.label, ids=", ".join(logs)))], [], attachments))


COMMANDS = [
    Command("verify", _verify, "chat.menu_verify", is_slow=True),
    Command("run", _run, is_slow=True),
    Command("output", _output),
]
