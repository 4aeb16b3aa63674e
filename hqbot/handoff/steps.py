"""The steps of a delivery. Each changes its record and tells whoever must know, in the caller's transaction."""

import shlex

from hqbot.asks import ledger, mail
from hqbot.documents import review as review_document
from hqbot.documents.message import Block, Message, shortened
from hqbot.handoff import acceptances, authorship, records
from hqbot.handoff.excerpts import bullets, capped
from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.store import events, outbox

MOST_ROUNDS = 3
DISPUTE = "handoff"
_ITEM_CHARACTERS = 600


def receive(folder: Folder, delivery: Delivery, faults: list[str]) -> None:
    earlier = next(reversed(records.history(folder, delivery.name)), None)
    if earlier and earlier.is_live and earlier.digest == delivery.digest and not faults:
        # The same again changes no verdict, but gives a reviewer command that failed another try.
        if earlier.state == "open" and earlier.failure:
            earlier.runs, earlier.failure = 0, ""
        records.save(folder, earlier)
        return
    if earlier and not earlier.is_settled and earlier.state != "dropped":
        delivery.round = earlier.round + (earlier.state == "rejected" or _is_last_round(earlier))
        delivery.defects = earlier.defects
    if earlier and earlier.state not in ("accepted", "dropped"):
        delivery.rulings = earlier.rulings
    if earlier and earlier.is_live:
        _retract(folder, earlier, t("handoff.superseded"))
    if faults:
        delivery.state = "returned"
        _tell_author(folder, delivery, t("handoff.tell_returned", name=delivery.name, items=bullets(faults)))
        events.record(folder.db, folder.id, "handoff", "block", delivery.reply, delivery.session)
    elif delivery.round > MOST_ROUNDS:
        records.save(folder, delivery)
        _dispute(folder, delivery, t("handoff.title_rounds", name=delivery.name), t("handoff.redelivered"))
    else:
        delivery.reply = t("handoff.reply_open", name=delivery.name)
    records.save(folder, delivery)


def _is_last_round(delivery: Delivery) -> bool:
    """Changing a delivery that is before the owner must not buy it a fourth review."""
    return bool(delivery.ask_id) and delivery.round >= MOST_ROUNDS


def conclude(folder: Folder, delivery: Delivery, text: str, review: review_document.Review, session: str = "") -> None:
    """Act on a complete review. The caller has named the reviewer."""
    name, is_contested = delivery.name, delivery.state == "accepted"
    delivery.review, delivery.complaints, delivery.failure = text, [], ""
    delivery.defects, delivery.not_verified = _bounded(review.defects), _bounded(review.not_verified)
    delivery.warning = authorship.warning(delivery, session=session)
    if is_contested:
        delivery.is_settled = False
        _retract(folder, delivery, t("handoff.contested"))
        _dispute(folder, delivery, t("handoff.title_contested", name=name), review.reason)
    elif review.verdict == "accept":
        delivery.state, delivery.is_settled = "accepted", True
        delivery.reply = t("handoff.reply_accepted", name=name, summary=acceptances.summary(delivery))
        _announce_acceptance(folder, delivery)
        outcome: events.Outcome = "warn" if delivery.warning else "pass"
        events.record(folder.db, folder.id, "handoff", outcome, delivery.reply, delivery.session)
    elif review.verdict == "owner":
        _dispute(folder, delivery, t("handoff.title_needs_owner", name=name), review.reason)
    elif delivery.round >= MOST_ROUNDS:
        _dispute(folder, delivery, t("handoff.title_rounds", name=name), "")
    else:
        delivery.state = "rejected"
        items = bullets(delivery.defects)
        told = t("handoff.tell_rejected", name=name, round=delivery.round, most=MOST_ROUNDS, items=items)
        delivery.reply = told
        # If the reviewer would inherit the letter, the author's next session is told at its start instead.
        would_inherit = session and delivery.author in ("", delivery.reviewer)
        if not would_inherit or any(author.is_alive for author in sessions.by_id(folder.db, delivery.session)):
            tell(folder, delivery.session, told)
        events.record(folder.db, folder.id, "handoff", "block", told, delivery.session)
    records.save(folder, delivery)


def return_review(folder: Folder, delivery: Delivery, faults: list[str], session: str = "") -> None:
    """The delivery stays open, and its brief now says what was lacking."""
    delivery.complaints = faults
    if session:
        tell(folder, session, t("handoff.tell_reviewer", name=delivery.name, items=bullets(faults)))
    records.save(folder, delivery)


def leave_unreviewed(folder: Folder, delivery: Delivery, cause: str, output: str = "") -> None:
    delivery.failure = cause
    delivery.reply = t("handoff.reply_not_reviewed", name=delivery.name, cause=cause)
    blocks = [
        Block(t("handoff.not_reviewed", project=folder.label, name=delivery.name), "heading"),
        Block(t("handoff.not_reviewed_body", cause=cause, quoted=shlex.quote(delivery.name))),
    ]
    outbox.post(folder.db, Message(blocks + [Block(output, "output")] * bool(output)), topic=_topic(delivery))
    records.save(folder, delivery)


def void(folder: Folder, delivery: Delivery) -> None:
    _retract(folder, delivery, t("handoff.voided"))
    _tell_author(folder, delivery, t("handoff.tell_void", name=delivery.name))
    records.save(folder, delivery)


def drop(folder: Folder, delivery: Delivery) -> None:
    """Its files are gone. Clearing away finished work is no news."""
    if delivery.ask_id:
        ledger.close(folder.db, delivery.ask_id, "withdrawn", t("handoff.removed"))
    delivery.state, delivery.reply = "dropped", ""
    records.save(folder, delivery)


def tell(folder: Folder, session: str, text: str) -> None:
    """Author and reviewer share a folder, and neither may be given the other's work."""
    mail.send(folder, text, session=session, same_client=True)


def findings(delivery: Delivery) -> list[Block]:
    """The defects, if any, and what the review did not verify."""
    unverified = delivery.not_verified or ([t("handoff.nothing")] if delivery.review else [])
    lists = {t("handoff.defects"): delivery.defects, t("handoff.not_verified"): unverified}
    return [
        block
        for heading, items in lists.items()
        if items
        for block in (Block(), Block(heading, "heading"), Block(bullets(items)))
    ]


def _retract(folder: Folder, delivery: Delivery, why: str) -> None:
    if delivery.state == "disputed":
        ledger.close(folder.db, delivery.ask_id, "withdrawn", why)
    elif delivery.state == "accepted":
        text = t("handoff.no_longer_accepted", project=folder.label, name=delivery.name, why=why)
        outbox.post(folder.db, Message.of(text), topic=_topic(delivery))
    delivery.state = "void"
    records.save(folder, delivery)


def _tell_author(folder: Folder, delivery: Delivery, text: str) -> None:
    delivery.reply = text
    tell(folder, delivery.session, text)


def _announce_acceptance(folder: Folder, delivery: Delivery) -> None:
    heading = t("handoff.accepted", icon="⚠️" if delivery.warning else "✅", project=folder.label, name=delivery.name)
    blocks = [Block(heading, "heading"), Block(delivery.title), Block(acceptances.summary(delivery))]
    outbox.post(folder.db, Message(blocks + findings(delivery)), topic=_topic(delivery))


def _dispute(folder: Folder, delivery: Delivery, title: str, reason: str) -> None:
    data = {"delivery": delivery.id, "name": delivery.name, "reason": shortened(reason, _ITEM_CHARACTERS)}
    delivery.state, delivery.reply = "disputed", t("handoff.reply_disputed", name=delivery.name)
    delivery.ask_id = ledger.create(folder, DISPUTE, title, data, session=delivery.session).id


def _bounded(items: list[str]) -> list[str]:
    return capped([shortened(item, _ITEM_CHARACTERS) for item in items])


def _topic(delivery: Delivery) -> str:
    return f"handoff:{delivery.id}"
