"""Runs the rules on an event, records each finding, and folds them into one verdict."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from hqbot import limits
from hqbot.asks import mail
from hqbot.errors import HqError
from hqbot.gate import changes, environment, gave_up, journal, scan, turns
from hqbot.gate.event import Event, Moment, Verdict
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.locales import t
from hqbot.projects import pauses, sessions
from hqbot.projects.home import Folder, Home
from hqbot.store import events

MOST_REJECTIONS = 2
_CARRIES_CONTEXT = (Moment.SESSION_START, Moment.PROMPT, Moment.BEFORE_TOOL, Moment.AFTER_TOOL)
_ENDS_TURN = (Moment.STOP, Moment.INTERRUPTED, Moment.SESSION_END)

log = logging.getLogger(__name__)
Found = list[tuple[Rule, Finding]]


def judge(home: Home, event: Event, rules: Sequence[Rule]) -> Verdict:
    """Never raises for a fault inside a project: the agent passes, and the fault is recorded for the owner."""
    known = sessions.by_id(home.db, event.session)
    folders = _folders(home, event, known)
    if not folders:
        return Verdict()
    try:
        scenes = [_enter(folder, event, known) for folder in folders]
        if event.moment is Moment.STOP:
            return _judge_stop(scenes, rules)
        return _fold(scenes[0], _run(scenes[0], rules))
    except Exception as error:
        _record_fault(folders[0], event, "gate", error)
        return Verdict()


def _folders(home: Home, event: Event, known: list[sessions.Session]) -> list[Folder]:
    """Where the agent is now; and, when its turn ends, every other folder that it left unjudged."""
    folder = home.folder_at(event.cwd)
    if folder is None and known:
        folder = home.folder_by_id(known[0].folder_id)
    elif folder is None and event.client == "claude" and (start := event.env.get("CLAUDE_PROJECT_DIR")):
        folder = home.folder_at(Path(start))
    folders = [folder]
    if event.moment in _ENDS_TURN:
        unfinished = (
            one for one in known if one.worked or one.phase == "working" or event.moment is Moment.SESSION_END
        )
        folders += [home.folder_by_id(one.folder_id) for one in unfinished if not folder or one.folder_id != folder.id]
    return [folder for folder in folders if folder and folder.path.is_dir()]


def _enter(folder: Folder, event: Event, known: list[sessions.Session]) -> Scene:
    # Files are read before the turn opens or closes, so that an edit is put down to whoever was at work.
    scan.scan(folder, "read" if event.moment is Moment.STOP else "skip")
    if event.moment in (Moment.SESSION_START, Moment.PROMPT, Moment.STOP):
        environment.remember(folder, event.env)
        if not sessions.has_hooks(folder):
            folder.home.folder(folder.project).remember("hooked", True)
    turn_is_known = any(one.phase == "working" and one.folder_id != folder.id for one in known)
    return Scene(event, folder, turns.advance(folder, event, turn_is_known=turn_is_known))


def _run(scene: Scene, rules: Sequence[Rule]) -> Found:
    folder, session = scene.folder, scene.session
    is_paused = pauses.paused_until(folder.home, folder.project) is not None
    notes, found = deepcopy(session.notes), Found()
    for rule in rules:
        mode = rule.mode(scene.policy) if scene.event.moment in rule.moments else "off"
        if mode == "off" or (is_paused and not rule.ignores_pause):
            continue
        try:
            findings = list(rule.check(scene))
        except Exception as error:
            _record_fault(folder, scene.event, rule.name, error)
            continue
        for finding in findings:
            if mode == "warn" and finding.outcome == "block":
                finding = replace(finding, outcome="warn")
            if finding.outcome != "say":
                snapshot = vars(scene).get("snapshot", "")
                events.record(folder.db, folder.id, rule.name, finding.outcome, finding.text, session.id, snapshot)
            found.append((rule, finding))
    if session.notes != notes:
        sessions.change(folder.db, session, notes=session.notes)
    return found


def _texts(found: Found, *outcomes: str) -> list[str]:
    return [finding.text for _, finding in found if finding.outcome in outcomes and finding.text]


def _fold(scene: Scene, found: Found) -> Verdict:
    if refusals := _texts(found, "block"):
        _journal_refusals(scene, found)
        return Verdict(refusal=_fitted(refusals, limits.AGENT_CONTEXT_CHARACTERS))
    verdict = Verdict(wait=next((finding.wait for _, finding in found if finding.wait), None))
    if scene.event.moment in _CARRIES_CONTEXT:
        letters, verdict.letters = _mail(scene, limits.AGENT_CONTEXT_CHARACTERS)
        rest = _fitted(_texts(found, "warn", "say"), limits.AGENT_CONTEXT_CHARACTERS - len(letters))
        verdict.context = "\n\n".join(filter(None, [letters, rest]))
    return verdict


def _judge_stop(scenes: list[Scene], rules: Sequence[Rule]) -> Verdict:
    first = scenes[0]
    if first.event.has_running_subagent:
        return Verdict()
    judged = [(scene, _run(scene, rules)) for scene in scenes]
    faulty = [(scene, found) for scene, found in judged if _texts(found, "block")]
    rejections = max(scene.session.rejections for scene in scenes)

    if faulty and rejections < MOST_REJECTIONS:
        faults = []
        for scene, found in faulty:
            _journal_refusals(scene, found)
            place = t("gate.in_folder", path=scene.folder.path) if scene is not first else ""
            faults += [place + text for text in _texts(found, "block", "warn")]
        for scene in scenes:
            sessions.change(scene.folder.db, scene.session, rejections=rejections + 1)
        heading = t("gate.rejected", number=rejections + 1, most=MOST_REJECTIONS)
        refusal = _fitted([heading, *faults], limits.AGENT_CONTEXT_CHARACTERS)
        letters, carried = _mail(first, limits.AGENT_CONTEXT_CHARACTERS - len(refusal), whole_only=True)
        return Verdict(refusal="\n\n".join(filter(None, [refusal, letters])), letters=carried)

    is_paused = pauses.paused_until(first.folder.home, first.folder.project) is not None
    letters, carried = ("", []) if faulty or is_paused else _mail(first, limits.AGENT_CONTEXT_CHARACTERS)
    for scene, found in judged:
        _let_through(scene, found, goes_on=bool(letters) and scene is first)
    return Verdict(refusal=letters, letters=carried)


def _let_through(scene: Scene, found: Found, *, goes_on: bool) -> None:
    folder, session = scene.folder, scene.session
    faults = [finding for _, finding in found if finding.outcome == "block"]
    own_changes = scene.changes
    snapshot = scene.snapshot if session.worked else ""
    with folder.db.transaction():
        if faults:
            gave_up.alert(scene, faults)
        elif own_changes and pauses.paused_until(folder.home, folder.project) is None:
            gave_up.clear(folder)
            events.record(folder.db, folder.id, "gate", "pass", "", session.id, snapshot)
        changes.hand_judged_work_on(folder, session, own_changes)
        turns.close(folder, session, snapshot)
        session.phase = "working" if goes_on else "idle"
        sessions.save(folder.db, session)
    detail = " · ".join(finding.text.partition("\n")[0] for finding in faults)
    journal.write(folder, "gave-up" if faults else "pass", detail or t("gate.files_changed", n=len(own_changes)))


def _mail(scene: Scene, room: int, *, whole_only: bool = False) -> tuple[str, list[mail.Letter]]:
    if scene.event.is_subagent:
        return "", []
    at_turn_start = scene.event.moment in (Moment.SESSION_START, Moment.PROMPT)
    letters = mail.unread(scene.folder, scene.session.id, at_turn_start=at_turn_start)
    return mail.compose(letters, room, may_cut=not whole_only) if letters else ("", [])


def _fitted(texts: list[str], room: int) -> str:
    """Joined within the clients' limit. The longest give way, so that every one is still named."""
    room -= 2 * len(texts)
    shares = {}
    for left, text in enumerate(sorted(texts, key=len)):
        shares[text] = min(len(text), max(room, 0) // (len(texts) - left))
        room -= shares[text]
    cut = (text if shares[text] == len(text) else text[: shares[text]][:-1] + "…" for text in texts if shares[text])
    return "\n\n".join(cut)


def _journal_refusals(scene: Scene, found: Found) -> None:
    for rule, finding in found:
        if finding.outcome == "block":
            journal.write(scene.folder, f"block:{rule.name}", finding.text.partition("\n")[0])


def _record_fault(folder: Folder, event: Event, rule: str, error: Exception) -> None:
    log.error("%s failed in %s", rule, folder.label, exc_info=error)
    detail = str(error) if isinstance(error, HqError) else f"{type(error).__name__}: {error}"
    journal.write(folder, "error", f"{rule}: {detail}")
    events.record(folder.db, folder.id, rule, "error", detail, event.session)
