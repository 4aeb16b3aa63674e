"""A decision that the owner types about a task, rather than about one of its cards."""

from hqbot.desk import answers
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import asking, decisions, owner

ACTIONS = ("approve", "keep", "rework", "replan", "pause", "resume", "rollback", "end")
_KINDS = {kind.name: kind for kind in decisions.KINDS}


def decide(folder: Folder, action: str, text: str, *, key: str) -> str:
    """Through the open card that offers it, so that the card shows the answer. Returns "" if there is none."""
    offers = []
    for ask in asking.waiting(folder):
        kind = _KINDS[ask.kind]
        if action in kind.others or action in ("approve", kind.ok):
            offers.append((ask, action if action in kind.others else "ok"))
    if len(offers) > 1:
        raise HqError(t("task_cards.which_ask", asks=", ".join(f"{ask.label} {ask.title}" for ask, _ in offers)))
    if offers:
        return answers.choose(folder.home, *offers[0], via="terminal", key=key, text=text)
    if action in ("approve", "keep"):
        raise HqError(t("task_cards.nothing_to_approve"))
    owner.command(folder, action, text, key)
    return ""
