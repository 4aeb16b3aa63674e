"""Recording and undoing answers. The database comes first; files and agents follow."""

import time
from dataclasses import replace

from hqbot.asks import ledger, mail
from hqbot.asks.kind import Kind
from hqbot.asks.ledger import Answer, Ask, Via
from hqbot.locales import t
from hqbot.projects.home import Folder


def record(folder: Folder, kind: Kind, ask: Ask, choice: str, text: str, via: Via) -> Answer:
    db, now = folder.db, time.time()
    with db.transaction():
        earlier = ledger.answers(db, ask)
        answer_id = db.insert(
            "answers", ask_id=ask.id, revision=ask.revision, choice=choice, text=text, via=via, at=now
        )
        answer = Answer(answer_id, ask.id, ask.revision, choice, text, via, now, None)
        kind.apply(folder, ask, answer)
        if letter := kind.tell(ask, answer):
            letter = t("asks.mail_later_stands", letter=letter) if earlier else letter
            mail.send(
                folder,
                letter,
                session=ask.session,
                same_client=kind.is_for_same_client,
                ask_id=ask.id,
                answer_id=answer_id,
            )
        ledger.settle(db, ask.id)
    return answer


def retract(folder: Folder, kind: Kind, ask: Ask, answer: Answer) -> None:
    db, now = folder.db, time.time()
    with db.transaction():
        db.run("UPDATE answers SET undone_at = ? WHERE id = ?", now, answer.id)
        kind.apply(folder, ask, replace(answer, undone_at=now))
        was_unread = db.run("DELETE FROM mail WHERE answer_id = ? AND told_at IS NULL", answer.id)
        if not was_unread and (letter := kind.tell(ask, answer)):
            letter = t("asks.mail_undone", letter=letter)
            mail.send(folder, letter, session=ask.session, same_client=kind.is_for_same_client, ask_id=ask.id)
        ledger.settle(db, ask.id)
