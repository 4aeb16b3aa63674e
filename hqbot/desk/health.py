"""Whether the bot runs and hears Telegram. Health is the age of the last good poll."""

import time
from dataclasses import dataclass

from hqbot.desk.attention import age
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import facts

_SILENT_SECONDS = 120


@dataclass(frozen=True)
class Link:
    last_good_poll: float | None
    poll_problem: str
    send_problem: str


def link(home: Home) -> Link:
    db = home.db
    return Link(db.recall(facts.LAST_GOOD_POLL), db.recall(facts.POLL_PROBLEM, ""), db.recall(facts.SEND_PROBLEM, ""))


def problems(home: Home) -> list[str]:
    if not home.bot_is_running():
        return [t("board.bot_down")]
    if home.db.write_fault:
        return [t("store.unwritable", cause=home.db.write_fault)]
    if not home.settings.telegram_token:
        return []
    state = link(home)
    silence = time.time() - state.last_good_poll if state.last_good_poll else None
    problem = state.poll_problem or state.send_problem
    if not problem and silence and silence > _SILENT_SECONDS:
        problem = t("telegram.silent")
    when = t("board.never") if silence is None else t("board.ago", age=age(silence))
    return [t("board.telegram_problem", problem=problem, when=when)] if problem else []
