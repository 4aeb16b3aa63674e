"""What a machine can tell about a delivery or a review, with no model and no database."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hqbot import files, limits
from hqbot.documents import manifest
from hqbot.documents.citations import Citation
from hqbot.documents.review import Review
from hqbot.errors import HqError
from hqbot.handoff.excerpts import capped, quoted, title_of
from hqbot.handoff.queue import Queue, Signal, modified, read_note
from hqbot.locales import t

_SHORTEST_HASH = 8


@dataclass(frozen=True)
class Inspection:
    faults: list[str]
    digest: str = ""
    title: str = ""
    leads: list[str] = field(default_factory=list)


def inspect(queue: Queue, name: str, signal: Signal | None = None) -> Inspection:
    try:
        content = queue.content(name)
    except HqError as error:
        return Inspection([str(error)])
    if signal and _changed_since(queue, signal, content.digest):
        return Inspection([t("handoff.changed_after_signal")], content.digest)
    parsed, file = manifest.parse(content.manifest), queue.manifest(name).name
    faults = [t("handoff.missing_part", name=file, part=t(f"handoff.part_{part}")) for part in parsed.missing]
    for entry in parsed.unmarked:
        faults.append(t("handoff.unmarked", place=f"{file}:{entry.line}", text=quoted(entry.text)))
    cited = [(f"{file}:{line}", one) for line, one in parsed.cited]
    cited += [(f"{name}.md:{line}", one) for line, one in manifest.cited_lines(content.result)]
    faults += _citation_faults(queue, cited)
    leads = manifest.unlisted(content.result, parsed)
    return Inspection(capped(faults), content.digest, title_of(content.result), capped(leads))


def review_faults(review: Review, digest: str, *, must_name_delivery: bool = False) -> list[str]:
    faults = [t(f"handoff.no_{gap}") for gap in review.gaps]
    faults += [t("handoff.untested", text=quoted(defect)) for defect in review.untested]
    if review.delivery != digest and (review.delivery or must_name_delivery):
        faults.insert(0, t("handoff.other_delivery"))
    return capped(faults)


def _changed_since(queue: Queue, signal: Signal, digest: str) -> bool:
    """`submit` writes the digest into the signal. Any other signal has only its time."""
    try:
        word, _, signed = read_note(signal.path).strip().partition(" ")
    except HqError:
        word = signed = ""
    if word == "delivery" and len(signed) == len(digest):
        return signed != digest
    return max(modified(queue.result(signal.name)), modified(queue.manifest(signal.name))) > signal.at


def _citation_faults(queue: Queue, cited: list[tuple[str, Citation]]) -> Iterator[str]:
    if len(cited) > limits.HANDOFF_CITATIONS:
        yield t("handoff.too_many_citations", limit=limits.HANDOFF_CITATIONS)
        return
    measured: dict[Path, tuple[str, int]] = {}
    room = limits.HANDOFF_CITED_BYTES
    listed = {Path(one.spellings[0]).name: one.spellings[0] for _, one in reversed(cited) if "/" in one.spellings[0]}
    for place, citation in cited:
        shown = quoted(citation.spellings[0])
        path = _locate(queue, [*citation.spellings, *filter(None, [listed.get(citation.spellings[0])])])
        if path is None:
            yield t("handoff.no_such_file", place=place, path=shown)
        if path is None or not (citation.sha256 or citation.last_line):
            continue
        if path not in measured:
            size = os.path.getsize(path)
            if size > room:
                yield t("handoff.too_much_cited", place=place, path=shown, mib=limits.HANDOFF_CITED_BYTES // limits.MIB)
                continue
            room -= size
            measured[path] = _measure(path)
        sha256, lines = measured[path]
        if not sha256:
            yield t("handoff.unreadable_file", place=place, path=shown)
        elif citation.last_line > lines:
            yield t("handoff.no_such_line", place=place, path=shown, line=citation.last_line, n=lines)
        elif citation.sha256 and (len(citation.sha256) < _SHORTEST_HASH or not sha256.startswith(citation.sha256)):
            yield t("handoff.wrong_hash", place=place, path=shown)


def _locate(queue: Queue, spellings: list[str]) -> Path | None:
    """A file outside the project gets the same answer as one that does not exist."""
    project = files.real(queue.project)
    for spelling in filter(str.isprintable, spellings):
        fixed = spelling.partition("*")[0].rpartition("/")[0] if "*" in spelling else spelling  # of a glob, its folder
        for base in (project, queue.out):
            path = files.real(base / fixed)
            if path.is_relative_to(project) and os.path.exists(path):
                return path
    return None


def _measure(path: Path) -> tuple[str, int]:
    """The SHA-256 and the number of lines; no hash if this is not a readable, ordinary file."""
    digest, lines, last = hashlib.sha256(), 0, b"\n"
    if not path.is_file():
        return "", 0
    try:
        with path.open("rb") as file:
            while chunk := file.read(limits.MIB):
                digest.update(chunk)
                lines, last = lines + chunk.count(b"\n"), chunk[-1:]
    except OSError:
        return "", 0
    return digest.hexdigest(), lines + (last != b"\n")
