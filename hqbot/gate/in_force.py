"""The checks in force. An agent may add to them, but only the owner may change or remove one."""

import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from hqbot import files, project_files
from hqbot.asks import ledger
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import Answer, Ask
from hqbot.documents import acceptance
from hqbot.documents.acceptance import Check
from hqbot.documents.message import Block, Message
from hqbot.errors import HqError
from hqbot.gate import changes, objections, rule
from hqbot.gate.shell import Denial
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Author
from hqbot.store import events, facts, outbox

NAME = project_files.ACCEPTANCE
_SITTING_SECONDS = 15 * 60
_AWAITS_MERGE = "checks_awaiting_merge"  # by id, each change that the owner approved in a worktree


@dataclass
class InForce:
    checks: list[Check] = field(default_factory=list)
    written: list[Check] = field(default_factory=list)  # as the file last had them
    problems: list[str] = field(default_factory=list)
    disputed: list[str] = field(default_factory=list)  # ids whose change awaits the owner, or was refused
    asked: str = ""  # the dispute that the owner was last asked about
    drafts: dict[str, str] = field(default_factory=dict)  # id of a check that an agent added → its `_stretch`
    stamp: str | None = None


def last(folder: Folder) -> InForce:
    stored: dict[str, Any] = folder.recall(facts.CHECKS, {})
    for name in ("checks", "written"):
        stored[name] = [Check(**check) for check in stored.get(name, [])]
    return InForce(**stored)


def sync(folder: Folder, *, vouched: bool = False) -> InForce:
    """`vouched`: the owner is at the terminal, and no agent has been heard at work."""
    path = folder.path / NAME
    stamp = files.stamp(path)
    known = last(folder)
    if not folder.is_main and not stamp and not known.written:
        return _follow_main(folder, known)
    if known.stamp == stamp or not folder.path.is_dir():
        return known
    if not folder.is_main:
        sync(folder.home.folder(folder.project))
    with folder.home.lock(f"acceptance-{folder.id}"):
        stamp = files.stamp(path)
        is_fresh = bool(stamp) and files.age(path) < files.CLOCK_TICK_SECONDS
        try:
            parsed = acceptance.parse(files.read(path) or "")
        except HqError as error:
            parsed, unreadable = None, str(error)
        with folder.db.transaction():
            known = last(folder)
            if parsed is None:
                known.problems = [unreadable]
            else:
                _take_in(folder, known, parsed, vouched=vouched)
            known.stamp = "fresh" if is_fresh else stamp
            folder.remember(facts.CHECKS, asdict(known))
    return known


def _follow_main(folder: Folder, known: InForce) -> InForce:
    """Git did not bring the file to this worktree, so the main folder's checks apply."""
    following = InForce(sync(folder.home.folder(folder.project)).checks, stamp="")
    if following != known:
        folder.remember(facts.CHECKS, asdict(following))
    return following


def _take_in(folder: Folder, known: InForce, parsed: acceptance.Acceptance, *, vouched: bool) -> None:
    author, session = sessions.author(folder)
    in_main = {} if folder.is_main else _by_id(last(folder.home.folder(folder.project)).checks)
    if known.stamp is None and folder.is_main:
        known.checks = known.written = list(parsed.checks)
    elif known.stamp is None:
        known.checks, author = list(in_main.values()), "unknown"
    known.problems = [problem.text for problem in parsed.problems]
    if vouched and author == "unknown":
        author = "owner"

    old, before, new = (_by_id(checks) for checks in (known.checks, known.written, parsed.checks))
    added = [check for check in parsed.checks if check.id not in old]
    mistyped = {problem.id for problem in parsed.problems}
    stretch = _stretch(folder, session) if author == "agent" else ""
    drafts = {check_id for check_id, added_in in known.drafts.items() if added_in == stretch}
    approved: dict[str, list[str]] = folder.recall(_AWAITS_MERGE, {})
    checks, disputed, notices = [], [], []
    for check_id in new | old:
        was, now = old.get(check_id), new.get(check_id)
        is_owners = author == "owner" and _terms(now) != _terms(before.get(check_id))
        standard = None if check_id in drafts else was
        is_renamed = not now and any(_is_no_weaker(was, one) and not _objection(folder, one) for one in added)
        if was and not now and check_id in mistyped:
            checks.append(was)
        elif now and _terms(now) == _terms(in_main.get(check_id)):  # a merge brings what was accepted there
            checks.append(now)
        elif approved.get(check_id) == _describe(was, now):
            checks += [now] if now else []
            del approved[check_id]
            folder.remember(_AWAITS_MERGE, approved)
        elif is_owners or is_renamed or (_is_no_weaker(standard, now) and (standard or not _objection(folder, now))):
            checks += [now] if now else []
            notices += _describe(was, now)
        else:
            checks += [was] if was else []
            disputed.append(check_id)
    known.checks, known.written, known.disputed = checks, list(parsed.checks), disputed
    if stretch:
        # A check that only has a new name is no draft.
        commands = {check.command for check in old.values() if check.id not in drafts}
        drafts |= {check.id for check in added if check.command not in commands}
        known.drafts = {check.id: stretch for check in checks if check.id in drafts}
    if notices and known.stamp is not None:
        _notify(folder, notices)
    _ask(folder, known, author, session)


def _stretch(folder: Folder, session_id: str) -> str:
    """Names a session's work up to its next stop. Until then it may correct or take back a check that it added."""
    one = sessions.find(folder, session_id)
    assert one
    if not one.could_write_at(changes.written_at(folder, NAME)):  # this may be the owner's check
        return ""
    return f"{one.id} {one.turn} {one.began_at} {one.rejections} {one.baseline and one.baseline.at}"


def _notify(folder: Folder, lines: list[str]) -> None:
    """The saves of one sitting make one message."""
    now, notice = time.time(), folder.recall("checks_notice")
    if not notice or abs(now - notice["at"]) > _SITTING_SECONDS:
        notice = {"at": now, "lines": []}
    notice["lines"] += lines
    folder.remember("checks_notice", notice)
    blocks = [Block(t("checks.notice", project=folder.label), "heading"), Block("\n".join(notice["lines"]), "code")]
    outbox.post(folder.db, Message(blocks), topic=f"checks:{folder.id}:{notice['at']}")


def _by_id(checks: Iterable[Check]) -> dict[str, Check]:
    return {check.id: check for check in checks}


def _terms(check: Check | None) -> tuple[str, str] | None:
    return (check.tier, check.command) if check else None


def _is_no_weaker(was: Check | None, now: Check | None) -> bool:
    return was is None or (now is not None and now.command == was.command and now.tier in (was.tier, "quick"))


def _objection(folder: Folder, check: Check | None) -> Denial | None:
    """Checks run outside the agent's sandbox, so one that it adds is judged like any of its commands."""
    is_guarded = rule.mode(folder.project.policy, "command_guard", "guards") == "enforce"
    return objections.to_command(folder, check.command) if is_guarded and check else None


def _describe(was: Check | None, now: Check | None) -> list[str]:
    if _terms(was) == _terms(now):
        return []
    return [f"{sign} {check.tier} {check.id} {check.command}" for sign, check in (("−", was), ("+", now)) if check]


def _ask(folder: Folder, known: InForce, author: Author, session: str) -> None:
    old, new = _by_id(known.checks), _by_id(known.written)
    lines = [line for check_id in known.disputed for line in _describe(old.get(check_id), new.get(check_id))]
    if (dispute := "\n".join(lines)) == known.asked:
        return
    known.asked = dispute
    current = next(iter(ledger.open_in(folder, ChangedChecks.name)), None)
    title = t("checks.title", ids=", ".join(known.disputed))
    denials = [denial for check_id in known.disputed if (denial := _objection(folder, new.get(check_id)))]
    data = {
        "diff": dispute,
        "by_agent": author == "agent",
        "dangers": [denial.why for denial in denials],
        "is_catastrophic": any(denial.catastrophic for denial in denials),
    }
    if not dispute and current:
        ledger.close(folder.db, current.id, "withdrawn", t("checks.restored"))
    elif current:
        ledger.revise(folder.db, current, title, data)
    elif dispute:
        ledger.create(folder, ChangedChecks.name, title, data, session=session)
        events.record(folder.db, folder.id, ChangedChecks.name, "warn", dispute, session)


class ChangedChecks(Kind):
    name, icon = "checks", "🧪"

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        lead = t("checks.by_agent" if ask.data["by_agent"] else "checks.by_unknown")
        return [Block(lead), Block(ask.data["diff"], "code"), *(Block(f"⚠️ {why}") for why in ask.data["dangers"])]

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        keep = Choice("keep", t("checks.keep"), t("checks.kept"))
        return [keep] if ask.data["is_catastrophic"] else [Choice("ok", t("asks.approve"), t("asks.approved")), keep]

    def sync(self, folder: Folder, ask: Ask) -> None:
        sync(folder)

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        if answer.choice == "ok":
            known = last(folder)
            if not folder.is_main:
                main, old, new = folder.home.folder(folder.project), _by_id(known.checks), _by_id(known.written)
                approved = {one: _describe(old.get(one), new.get(one)) for one in known.disputed}
                main.remember(_AWAITS_MERGE, main.recall(_AWAITS_MERGE, {}) | approved)
            kept = [check for check in known.checks if check.id not in known.disputed]
            known.checks = list((_by_id(known.written) | _by_id(kept)).values())
            known.disputed, known.asked = [], ""
            folder.remember(facts.CHECKS, asdict(known))
            events.record(folder.db, folder.id, self.name, "override", ask.data["diff"], ask.session)

    def tell(self, ask: Ask, answer: Answer) -> str:
        if answer.choice == "ok":
            return t("checks.tell_approved", ask=ask.label)
        return " ".join(filter(None, [t("checks.tell_refused", ask=ask.label, diff=ask.data["diff"]), answer.text]))
