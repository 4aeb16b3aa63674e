"""What an agent is told, within the length that its client passes on."""

from collections.abc import Sequence

from hqbot import limits
from hqbot.asks import mail
from hqbot.gate.event import Moment
from hqbot.gate.rule import Scene
from hqbot.locales import t
from hqbot.projects import sessions

ROOM = limits.AGENT_CONTEXT_BYTES
TURN_STARTS = (Moment.SESSION_START, Moment.PROMPT)


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def fitted(texts: Sequence[str], room: int = ROOM) -> str:
    """The longest give way, so that every one is still named."""
    texts = list(dict.fromkeys(texts))
    room -= 2 * len(texts)
    shares = {}
    for left, text in enumerate(sorted(texts, key=mail.size)):
        shares[text] = min(mail.size(text), max(room, 0) // (len(texts) - left))
        room -= shares[text]
    return joined(*(_cut(text, shares[text]) for text in texts))


def _cut(text: str, size: int) -> str:
    """A finding begins with what is wrong, and a check's output ends with why."""
    data, third = text.encode(errors="replace"), (size - mail.size("…")) // 3
    if len(data) <= size:
        return text
    return "…".join(part.decode(errors="ignore") for part in (data[: 2 * third], data[-third:])) if third > 0 else ""


def letters(scene: Scene, room: int = ROOM, *, may_cut: bool = True) -> tuple[str, list[mail.Letter]]:
    # Claude drops what it was told before a tool if the user interrupts that tool, and reads it only afterwards anyway.
    if scene.event.is_subagent or (scene.event.client, scene.event.moment) == ("claude", Moment.BEFORE_TOOL):
        return "", []
    unread = mail.unread(scene.folder, scene.session.id, at_turn_start=scene.event.moment in TURN_STARTS)
    return mail.compose(unread, room, may_cut=may_cut) if unread else ("", [])


def hold_warnings(scene: Scene, warnings: Sequence[str]) -> None:
    """A stop that passes can say nothing to the agent, so they wait for its next turn."""
    main = scene.folder.home.folder(scene.folder.project)
    if warnings:
        with main.db.transaction():
            main.remember("held_warnings", main.recall("held_warnings", {}) | {scene.session.id: warnings})


def take_held_warnings(scene: Scene, besides: Sequence[str]) -> list[str]:
    """This session's, and those of sessions that have no next turn."""
    main = scene.folder.home.folder(scene.folder.project)
    if scene.event.moment is not Moment.PROMPT or scene.event.is_subagent or not main.recall("held_warnings"):
        return []
    with main.db.transaction():
        held: dict[str, list[str]] = main.recall("held_warnings", {})
        alive = {one.id for one in sessions.recent(main.db, main.project.id) if one.is_alive} - {scene.session.id}
        main.remember("held_warnings", {owner: texts for owner, texts in held.items() if owner in alive} or None)
    due = [text for owner, texts in held.items() if owner not in alive for text in texts if text not in besides]
    return [t("gate.held_warnings"), *due] if due else []
