"""Away mode: the owner is not at the terminal."""

import threading
from pathlib import Path

from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.relay.awake import Inhibitor
from hqbot.store import facts, outbox

_WORDS = {"on": True, "开": True, "off": False, "关": False}
_REFUSAL_SECONDS = 1  # an inhibitor that is refused ends at once
_inhibitors: dict[Path, Inhibitor] = {}
_lock = threading.Lock()


def is_on(home: Home) -> bool:
    return bool(home.db.recall("away"))


def has_phone(home: Home) -> bool:
    """An owner who paired since the bot started is known by the chat."""
    return bool(home.settings.telegram_token and (home.settings.owner_id or home.db.recall(facts.CHAT)))


def switch(home: Home, word: str) -> str:
    """`on` or `off`; no word only reports."""
    if word and word.lower() not in _WORDS:
        raise HqError(t("relay.away_usage"))
    with _lock:
        if word:
            home.db.remember("away", _WORDS[word.lower()] or None)
            home.db.announce()
        inhibitor = _follow(home) if home.is_watching else None
        if not is_on(home):
            return t("relay.away_off")
        lines = [t("relay.away_on" if has_phone(home) else "relay.away_no_phone")]
        if inhibitor:
            inhibitor.join(_REFUSAL_SECONDS)
            inhibitor.is_reported = bool(problem := inhibitor.problem)
            lines.append(problem or t("relay.awake"))
        elif not home.bot_is_running():
            lines.append(t("relay.away_no_bot"))
        return "\n".join(lines)


def keep_awake(home: Home) -> None:
    with _lock:
        inhibitor = _follow(home)
        if inhibitor and inhibitor.problem and not inhibitor.is_reported:
            inhibitor.is_reported = True
            outbox.post(home.db, Message.of(inhibitor.problem, sound=True))


def _follow(home: Home) -> Inhibitor | None:
    if not is_on(home):
        if running := _inhibitors.pop(home.path, None):
            running.cancel.set()
    elif home.path not in _inhibitors:
        _inhibitors[home.path] = Inhibitor(home)
        _inhibitors[home.path].start()
    return _inhibitors.get(home.path)
