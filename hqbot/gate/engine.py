"""From an agent's event to one verdict: find its folders, follow its turn, run the rules and fold their findings."""

from collections.abc import Sequence

from hqbot.asks import mail
from hqbot.gate import environment, findings, missed, places, scan, stops, telling, turns
from hqbot.gate.event import Event, Moment, Verdict
from hqbot.gate.rule import Rule, Scene
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.store import facts

_CARRIES_CONTEXT = (*telling.TURN_STARTS, Moment.BEFORE_TOOL, Moment.AFTER_TOOL)


def judge(home: Home, event: Event, rules: Sequence[Rule]) -> Verdict:
    """Never raises for a fault inside a project: the agent passes, and the fault is recorded for the owner."""
    if event.moment is Moment.STOP:
        missed.take_in(home)
    known = sessions.by_id(home.db, event.session)
    folders = places.of(home, event, known)
    if not folders:
        return Verdict()
    try:
        scenes = [_enter(folder, event, known) for folder in folders]
        if event.moment is not Moment.STOP:
            return _fold(findings.gather(scenes[0], rules))
        if event.has_running_subagent:
            return Verdict()
        return stops.decide([findings.gather(scene, rules) for scene in scenes])
    except Exception as error:
        findings.record_fault(folders[0], event.session, "gate", error)
        return Verdict()


def _enter(folder: Folder, event: Event, known: Sequence[sessions.Session]) -> Scene:
    # Files are read before the turn opens or closes, so that an edit is put down to whoever was at work.
    scan.scan(folder, "read" if event.moment is Moment.STOP else "skip")
    if event.moment in (*telling.TURN_STARTS, Moment.STOP):
        environment.remember(folder, event.env)
        if not sessions.has_hooks(folder):
            folder.home.folder(folder.project).remember(facts.HOOKED, True)
    elsewhere = (one for one in known if one.phase == "working" and one.folder_id != folder.id)
    began_at = max((one.began_at for one in elsewhere), default=0)
    return Scene(event, folder, turns.advance(folder, event, began_elsewhere_at=began_at))


def _fold(found: findings.Findings) -> Verdict:
    scene = found.scene
    if refusals := found.texts("block"):
        found.journal_refusals()
        if scene.event.moment in (Moment.BEFORE_TOOL, Moment.PERMISSION):
            turns.note_denied_tool(scene.folder, scene.session)
        return Verdict(refusal=telling.fitted(refusals))
    verdict = Verdict(wait=next((finding.wait for _, finding in found.by_rule if finding.wait), None))
    if scene.event.moment in _CARRIES_CONTEXT:
        remarks = found.texts("warn", "say")
        remarks += telling.take_held_warnings(scene, besides=remarks)
        # Letters that do not fit come with the next hook, while a remark has no second chance.
        room = telling.ROOM - min(mail.size(telling.joined(*remarks)), telling.ROOM // 2)
        letters, verdict.letters = telling.letters(scene, room)
        verdict.context = telling.joined(letters, telling.fitted(remarks, telling.ROOM - mail.size(letters)))
    return verdict
