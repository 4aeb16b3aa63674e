"""Questions and DECISIONS.md: finding what was decided before, and recording an answer as a decision."""

import time
from functools import lru_cache

from hqbot import files, project_files
from hqbot.asks import ledger
from hqbot.asks.ledger import Answer, Ask
from hqbot.documents import decisions
from hqbot.documents.decisions import Decision
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder

NAME = project_files.DECISIONS
_parse = lru_cache(maxsize=8)(decisions.parse)


def closest(folder: Folder, ask: Ask) -> Decision | None:
    try:
        recorded = _parse(files.read(folder.path / NAME) or "")
    except HqError:
        return None
    return decisions.similar(ask.title, [one for one in recorded if one.id != ask.data.get("decision")])


def is_recorded(folder: Folder, ask: Ask) -> bool:
    """Whether the recorded decision is of the answers that stand now."""
    return bool(ask.data.get("decided_by") == [answer.id for answer in ledger.answers(folder.db, ask)])


def record(folder: Folder, ask: Ask) -> str:
    """Returns the decision's id."""
    with folder.home.lock(f"decisions-{folder.id}"):
        ask = ledger.get(folder.db, ask.id)
        answers = ledger.answers(folder.db, ask)
        if not answers:
            raise HqError(t("precedents.not_answered", ask=ask.label))
        if is_recorded(folder, ask):
            return str(ask.data["decision"])
        settings, decision_id = folder.home.settings, ""
        source = f"{settings.owner_name}, {ask.label}"

        def add(text: str) -> str:
            nonlocal decision_id
            date = f"{settings.local(time.time()):%Y-%m-%d}"
            longer, decision_id = decisions.append(text, ask.title, _ruling(ask, answers), date, source)
            *earlier, added = _parse(longer)
            # A crash after the write repeats the tap.
            if earlier and (earlier[-1].title, earlier[-1].body) == (added.title, added.body):
                decision_id = earlier[-1].id
                return text
            return longer

        files.edit(folder.path / NAME, add)
        ledger.annotate(folder.db, ask.id, decision=decision_id, decided_by=[answer.id for answer in answers])
    return decision_id


def _ruling(ask: Ask, answers: list[Answer]) -> str:
    approved = (
        t("precedents.approved_as", text=ask.data["suggest"]) if ask.data["suggest"] else t("precedents.approved")
    )
    first, *later = (answer.text or approved for answer in answers)
    replaces = [t("precedents.replaces", id=ask.data["decision"])] if "decision" in ask.data else []
    return "\n\n".join([first, *(t("precedents.later", text=text) for text in later), *replaces])
