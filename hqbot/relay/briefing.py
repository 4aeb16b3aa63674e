"""What a new session is told. Each part is a finding of its own, so the engine shares the room among them."""

from collections.abc import Iterator

from hqbot import files, limits
from hqbot.asks import items, mail, questions, reading
from hqbot.documents import decisions
from hqbot.documents.message import shortened
from hqbot.errors import HqError
from hqbot.gate.event import Moment
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects.home import Folder

_LINE_CHARACTERS = 300
_DECISIONS_IN_FULL_BYTES = 2000


def brief(scene: Scene) -> Iterator[Finding]:
    yield Finding("say", t("relay.protocol"))
    for part in (_status, _decisions, _preferences):
        try:
            yield Finding("say", part(scene.folder))
        except HqError as error:
            yield Finding("say", str(error))


def guard_letters(scene: Scene) -> tuple[()]:
    """The model reads a briefing only in its first turn. A session that is closed before one gives its letters back."""
    moment, session = scene.event.moment, scene.session
    carried = session.notes.pop("briefing", [])
    if moment is Moment.SESSION_START:
        unread = mail.unread(scene.folder, session.id, at_turn_start=True)
        _, letters = mail.compose(unread, limits.AGENT_CONTEXT_BYTES)
        session.notes["briefing"] = [[letter.id, letter.text] for letter in letters] + carried
    elif moment is Moment.SESSION_END and carried:
        mail.put_back(scene.folder.db, dict(carried))
    return ()


def _status(folder: Folder) -> str:
    """From the ledger, since a tick in the file is no answer by itself."""
    known = reading.last(folder)
    if not known.fingerprint:
        return known.problem
    lines = [known.summary]
    for held in items.in_folder(folder):
        if not held.missing_since:
            state = t("relay.answered" if held.ask.is_answered else "relay.unanswered")
            lines.append(f"{questions.KINDS[held.ask.kind].icon} ({state}) {held.ask.title}")
    lines += [f"▶ {title}" for title in known.next]
    return "\n".join([t("relay.status", state=known.state), *(shortened(line, _LINE_CHARACTERS) for line in lines)])


def _decisions(folder: Folder) -> str:
    """With their reasons while there are few; after that, it is better to name them all."""
    lines, room = [], _DECISIONS_IN_FULL_BYTES
    for decision in reversed(decisions.parse(files.read(folder.path / "DECISIONS.md") or "")):
        line = shortened(f"{decision.id} {decision.title}", _LINE_CHARACTERS)
        reason = shortened(decision.body, 2 * _LINE_CHARACTERS) if room > 0 else ""
        room -= mail.size(line + reason)
        lines.append(f"- {line}: {reason}" if reason else f"- {line}")
    return "\n".join([t("relay.decisions"), *lines]) if lines else ""


def _preferences(folder: Folder) -> str:
    path = folder.home.path / "PREFERENCES.md"
    text = (files.read(path) or "").removeprefix("\ufeff").strip()
    return text and f"{t('relay.preferences', path=path)}\n{text}"
