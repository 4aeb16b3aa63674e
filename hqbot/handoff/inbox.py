"""_handoff/inbox/: each file is a question for the owner, and the ruling is written beside it."""

import hashlib
import re
from pathlib import Path

from hqbot import files, limits
from hqbot.asks import ledger
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import Answer, Ask
from hqbot.documents import blocks, markdown, options
from hqbot.documents.inline import without_bold
from hqbot.documents.message import Attachment, Block, shortened
from hqbot.errors import HqError
from hqbot.handoff import authorship, queue, sync
from hqbot.handoff.excerpts import title_of
from hqbot.handoff.queue import Queue
from hqbot.locales import t
from hqbot.projects.home import Folder

# A question has no signal, so it is read once its writer has paused.
_SETTLE_SECONDS = 0.5
_NOT_QUESTIONS = (".ruling.md", ".DONE", ".acked", ".tmp", ".swp", "~")
_SHOWN_CHARACTERS = 2500
_WRAP = re.compile(r"\n[ \t]++(?![-*+|]|[A-Z][.)．、）])(?=\S)")
_MOST_OPTIONS, _OPTION_CHARACTERS = 8, 200


class InboxQuestion(Kind):
    name, icon = "inbox", "📨"
    is_amendable = is_digestible = is_for_same_client = True

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        text = without_bold(ask.data["text"])
        first, _, rest = text.partition("\n")
        text = rest.strip() if title_of(first) == ask.title and not ask.title.endswith("…") else text
        return [Block(text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS))] if text else []

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        return [Attachment(ask.data["file"], ask.data["text"])] if len(ask.data["text"]) > _SHOWN_CHARACTERS else []

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        offered = [
            Choice(f"option{index}", "⭐ " * is_recommended + text, t("asks.chosen"), text, alone=True)
            for index, (text, is_recommended) in enumerate(ask.data["options"])
        ]
        return [*offered, Choice("ok", t("asks.approve"), t("asks.approved"))]

    def sync(self, folder: Folder, ask: Ask) -> None:
        if Queue(folder.path).is_on:
            with sync.lock(folder):
                catch_up(folder, ask.data["file"])

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t("handoff.tell_ruling", file=ask.data["file"], title=ask.title, ruling=_ruling(answer))


def catch_up(folder: Folder, at_once: str = "") -> bool:
    """The caller holds the lock. True if a file, other than `at_once`, is still being written."""
    inbox = Queue(folder.path).inbox
    before = folder.recall("handoff_inbox", {})
    present = [file for file in queue.listing(inbox) if _is_question(inbox / file)]
    unsettled = {file for file in present if file != at_once and files.age(inbox / file) < _SETTLE_SECONDS}
    known = dict(before)
    for file in sorted(before.keys() - set(present)):
        with folder.db.transaction():
            ledger.close(folder.db, known.pop(file)["ask"], "withdrawn", t("handoff.removed"))
            folder.remember("handoff_inbox", known)
    for file in present:
        entry, stamp = known.get(file, {"ask": 0}), files.stamp(inbox / file)
        has_room = file in known or len(known) < limits.QUESTIONS_PER_PROJECT
        if has_room and file not in unsettled and entry.get("stamp") != stamp:
            text = _text(inbox / file)
            found = _options(text)
            with folder.db.transaction():
                known[file] = {"ask": _ask(folder, inbox / file, text, found, entry["ask"]), "stamp": stamp}
                folder.remember("handoff_inbox", known)
    for file, entry in known.items():
        if entry["ask"]:
            _write_ruling(folder, inbox / file, ledger.get(folder.db, entry["ask"]))
    return bool(unsettled)


def _is_question(path: Path) -> bool:
    return queue.is_name(path.name) and not path.name.endswith(_NOT_QUESTIONS) and not path.is_dir()


def _text(path: Path) -> str:
    """A file that cannot be read is still a card, which says why."""
    try:
        text = queue.read_note(path) if path.lstat().st_size else ""
    except (HqError, OSError) as error:
        return str(error)
    comments = [
        (block.start, block.end, "") for block in markdown.scan(text) if block.kind == "comment" and block.closed
    ]
    return blocks.LINE_END.sub("\n", blocks.apply(text, comments)).replace("\ufeff", "").strip()


def _options(text: str) -> list[tuple[str, bool]]:
    lines = [without_bold(line).strip(" \t-*#|").replace(" | ", " · ") for line in _WRAP.sub(" ", text).split("\n")]
    found = []
    for index, markers in options.locate(lines).items():
        for marker, end in zip(markers, [*(one.start() for one in markers[1:]), None], strict=True):
            one = options.option(marker[1], lines[index][marker.end() : end])
            found.append((shortened(f"{one.label}. {one.text}", _OPTION_CHARACTERS), one.recommended))
    return found[:_MOST_OPTIONS]


def _ask(folder: Folder, path: Path, text: str, offered: list[tuple[str, bool]], ask_id: int) -> int:
    """The id of the ask that now stands for this file; 0 while it is empty."""
    ask = ledger.get(folder.db, ask_id) if ask_id else None
    key = hashlib.sha256("".join(text.split()).encode()).hexdigest()
    if not text or (ask and ask.key == key):
        return ask_id
    title, data = title_of(text) or path.name, {"file": path.name, "text": text, "options": offered}
    if ask and ask.state not in ("withdrawn", "expired"):
        return ledger.revise(folder.db, ask, title, data, key=key).id
    author = authorship.writer(folder, path, queue.modified(path))
    return ledger.create(folder, InboxQuestion.name, title, data, key=key, session=author.id if author else "").id


def _write_ruling(folder: Folder, question: Path, ask: Ask) -> None:
    """The file follows the database, so one that anybody else wrote does not last."""
    stem = question.name.removesuffix(".md")
    has_namesake = stem == question.name and question.with_name(f"{stem}.md").exists()
    path = question.with_name(f"{stem}{'_' * has_namesake}.ruling.md")
    settings = folder.home.settings
    lines = [
        f"→ {settings.owner_name} ({settings.local(answer.at):%Y-%m-%d %H:%M}): {_ruling(answer)}"
        for answer in ledger.answers(folder.db, ask)
    ]
    if lines:
        queue.write(path, "\n\n".join([f"# {ask.title}", *lines]))
    else:
        path.unlink(missing_ok=True)


def _ruling(answer: Answer) -> str:
    return answer.text or t("asks.approved")
