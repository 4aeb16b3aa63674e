"""The Stop gate: changed code needs a status update and green quick checks, and questions must be honest and whole."""

import time
from collections.abc import Iterator

from hqbot import files
from hqbot.asks import items, reading
from hqbot.documents.message import Block
from hqbot.gate import changes, gave_up, in_force, runner, verify
from hqbot.gate.event import Moment
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.locales import t

_PATHS_NAMED = 5


def status_is_updated(scene: Scene) -> Iterator[Finding]:
    assert scene.session.baseline
    now = reading.last(scene.folder)
    if not scene.changes or now.has_moved_from(scene.session.baseline.status):
        return
    paths = [change.path for change in scene.changes]
    named = ", ".join(paths[:_PATHS_NAMED]) + (f" (+{len(paths) - _PATHS_NAMED})" if len(paths) > _PATHS_NAMED else "")
    if now.is_blank:
        cause = now.problem or t("gate.status_emptied")
        yield Finding("block", t("gate.status_unreadable", paths=named, cause=cause), [Block(cause)])
    else:
        yield Finding("block", t("gate.status_stale", paths=named), [Block(t("gate.status_stale_short"))])


def checks_are_green(scene: Scene) -> Iterator[Finding]:
    known = in_force.last(scene.folder)
    if scene.changes:
        env, since = scene.event.env, changes.last_remedy_at(scene.folder, scene.session)
        run = verify.run(scene.folder, "quick", env, reuse=True, snapshot=scene.snapshot, failures_since=since)
        scene.snapshot = run.snapshot
        commands = {check.id: check.command for check in known.checks}
        for result in run.results:
            if result.state == "failed":
                log = scene.folder.path / runner.log_name(result.id)
                text = t(
                    "gate.check_failed", line=result.line, command=commands.get(result.id), log=log, tail=result.tail
                )
                yield Finding("block", text.rstrip(), result.blocks)
        if known.disputed:
            yield Finding("warn", t("gate.old_checks_stand", ids=", ".join(known.disputed)))


def check_lines_are_readable(scene: Scene) -> Iterator[Finding]:
    """A fault that this turn made is sent back. An older one is only mentioned."""
    problems, baseline = in_force.last(scene.folder).problems, scene.session.baseline
    if scene.event.moment is Moment.PROMPT:
        yield from (Finding("say", problem) for problem in problems)
    elif problems and baseline and scene.session.worked:
        is_new = files.age(scene.folder.path / in_force.NAME) < time.time() - baseline.at
        yield from (Finding("block" if is_new else "warn", problem) for problem in problems)


def questions_are_whole(scene: Scene) -> Iterator[Finding]:
    session = scene.session
    assert session.baseline
    if not session.worked:
        return
    for held in items.in_folder(scene.folder):
        ask = held.ask
        if held.claim.session == session.id and held.claim.at > session.baseline.at and not held.missing_since:
            yield Finding(
                "block", t("gate.forged_answer", title=ask.title), [Block(t("gate.forged_short", ask=ask.label))]
            )
        is_new = (
            ask.session in ("", session.id) and ask.folder_id == held.folder_id and ask.created_at > session.baseline.at
        )
        if is_new and ask.kind == items.QUESTION and ask.state == "open" and not held.missing_since:
            parts = ("check", "expect", "suggest")
            if lacking := ", ".join(t(f"gate.part_{part}") for part in parts if not ask.data[part]):
                short = Block(t("gate.question_incomplete_short", ask=ask.label, parts=lacking))
                yield Finding("block", t("gate.question_incomplete", title=ask.title, parts=lacking), [short])


RULES = [
    Rule(gave_up.STATUS, (Moment.STOP,), status_is_updated),
    Rule(gave_up.CHECKS, (Moment.STOP,), checks_are_green),
    Rule("acceptance", (Moment.PROMPT, Moment.STOP), check_lines_are_readable),
    Rule("questions", (Moment.STOP,), questions_are_whole),
]
