"""Examines each project: its three files, and whether each client would really run the hooks."""

import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hqbot import project_files
from hqbot.asks import reading
from hqbot.care.symptom import Symptom
from hqbot.enrol import codex, entries, hook_file, hooks
from hqbot.errors import HqError
from hqbot.gate import in_force
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects import pauses, sessions
from hqbot.projects.home import Folder, Home

CodexView = Callable[[], dict[Path, dict[str, Any]] | HqError | None]


def examine(home: Home, env: Mapping[str, str]) -> Iterator[Symptom]:
    listing = home.registry.listing()
    if listing.problem:
        yield Symptom("projects", "fail", listing.problem, t("doctor.fix_config", file=home.registry.path))
    elif not listing.projects:
        yield Symptom("projects", "warn", t("doctor.no_projects"), t("doctor.fix_no_projects"))

    @cache
    def codex_view() -> dict[Path, dict[str, Any]] | HqError | None:
        program = shutil.which("codex", path=env.get("PATH"))
        try:
            return codex.listings(program, [path for path in listing.projects if path.is_dir()]) if program else None
        except HqError as error:
            return error

    for project in listing.projects.values():
        for symptom in _project(home.folder(project), env, codex_view):
            yield replace(symptom, project=project.name)


def _project(folder: Folder, env: Mapping[str, str], codex_view: CodexView) -> Iterator[Symptom]:
    name = shlex.quote(folder.project.name)
    if not folder.path.is_dir():
        yield Symptom("files", "fail", t("doctor.folder_gone", path=folder.path), t("doctor.fix_folder", name=name))
        return
    init = f"hqbot init {shlex.quote(str(folder.path))}"
    yield from _files(folder, init)
    if pauses.paused_until(folder.home, folder.project) is not None:
        yield Symptom("gate", "warn", t("doctor.paused"), f"hqbot resume {name}")
    for client, is_current in hooks.installed(folder.path, folder.home.path).items():
        file = entries.FILES[client]
        try:
            hook_file.read(folder.path / file)
        except HqError as error:
            yield Symptom(client, "fail", f"{file}: {error}", t("doctor.fix_file_then", command=init))
            continue
        if is_current:
            yield _claude(folder.path, env) if client == "claude" else _codex(folder.path, codex_view)
        elif sessions.has_hooks(folder):
            yield Symptom(client, "fail", t("doctor.hooks_stale", file=file), init)
        else:
            yield Symptom(client, "warn", t("doctor.no_hooks"), init)


def _files(folder: Folder, init: str) -> Iterator[Symptom]:
    scan(folder, "read")
    known = in_force.last(folder)
    problems = [problem for problem in (reading.last(folder).problem, *known.problems) if problem]
    missing = [name for name in (project_files.STATUS, project_files.ACCEPTANCE) if not (folder.path / name).exists()]
    if missing:
        yield Symptom("files", "fail", t("doctor.files_missing", names=", ".join(missing)), init)
    elif problems:
        yield from (Symptom("files", "fail", problem, t("doctor.fix_file")) for problem in problems)
    elif known.checks:
        yield Symptom("files", "ok", t("doctor.files_fine", n=len(known.checks)))
    else:
        yield Symptom("files", "warn", t("doctor.no_checks"), t("doctor.fix_no_checks"))


def _claude(path: Path, env: Mapping[str, str]) -> Symptom:
    user = Path(env.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    # The first of these to set the key decides.
    for file in (path / entries.FILES["claude"], path / ".claude" / "settings.json", user / "settings.json"):
        try:
            is_disabled = hook_file.whole(file).get("disableAllHooks")
        except HqError as error:
            return Symptom("claude", "warn", f"{file}: {error}", t("doctor.fix_file"))
        if is_disabled:
            return Symptom("claude", "fail", t("doctor.hooks_disabled"), t("doctor.fix_disabled", file=file))
        if is_disabled is not None:
            break
    return Symptom("claude", "ok", t("doctor.hooks_fine"))


def _codex(path: Path, codex_view: CodexView) -> Symptom:
    file = entries.FILES["codex"]
    if cause := next(codex.objections(path / file), ""):
        return Symptom("codex", "fail", t("doctor.codex_rejects", file=file), t("doctor.fix_remove", what=cause))
    view = codex_view()
    if view is None:
        return Symptom("codex", "ok", t("doctor.no_codex"))
    if isinstance(view, HqError):
        return Symptom("codex", "warn", str(view), t("doctor.fix_codex_silent"))
    ours = [hook for hook in view[path]["hooks"] if entries.is_ours(hook)]
    if not ours and (complaints := view[path]["errors"] + view[path]["warnings"]):
        return Symptom("codex", "fail", t("doctor.codex_complains", cause=complaints[0]), t("doctor.fix_file"))
    if not ours:
        return Symptom("codex", "fail", t("doctor.codex_blind"), t("doctor.fix_codex_blind"))
    if skipped := [hook for hook in ours if hook["trustStatus"] != "trusted" or not hook["enabled"]]:
        text = t("doctor.codex_skips", skipped=len(skipped), total=len(ours))
        return Symptom("codex", "fail", text, t("doctor.fix_codex_trust"))
    return Symptom("codex", "ok", t("doctor.codex_trusts"))
