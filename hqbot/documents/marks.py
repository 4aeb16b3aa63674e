"""Writing the owner's ticks and comments into STATUS.md."""

from collections.abc import Iterator, Sequence

from hqbot.documents import notes
from hqbot.documents.blocks import Edit, apply, line_start
from hqbot.documents.items import Item, Marks, Place


def set_marks(text: str, changes: Sequence[tuple[Item, Marks, bool]], owner: str) -> str:
    """Give items parsed from this very text exactly these marks. The flag: did the item have a box to begin with?"""
    edits: list[Edit] = []
    for item, marks, had_box in {change[0].place.box: change for change in changes}.values():
        if marks.ticked != item.ticked:
            edits.append(_box_edit(text, item, marks.ticked, had_box))
        edits += _comment_edits(text, item.place, list(filter(None, map(notes.clean_comment, marks.comments))), owner)
    return apply(text, edits)


def _box_edit(text: str, item: Item, ticked: bool, had_box: bool) -> Edit:
    start, end = item.place.box
    if ticked:
        return start, end, "[x]" if item.boxed else "[x] "
    if had_box:
        return start, end, "[ ]"
    return start, end + text.startswith(" ", end), ""


def _comment_edits(text: str, place: Place, wanted: list[str], owner: str) -> Iterator[Edit]:
    present = [note for note in place.notes if note.comment]
    kept: list[notes.Note] = []
    remaining, new = present, ""
    for comment in wanted:
        index = next((index for index, note in enumerate(remaining) if note.comment == comment), None)
        if index is None:
            new += notes.write(comment, owner, place.owners, reserved=place.reserved)
            continue
        position = kept[-1].span[1] if kept else min(place.end, remaining[index].span[0])
        yield position, position, new
        kept.append(remaining[index])
        remaining, new = remaining[index + 1 :], ""
    position = max(place.end, kept[-1].span[1] if kept else 0)
    would_start_a_list = text[line_start(text, position) : position].strip() in ("1.", "1)")
    yield position, position, new.lstrip() if would_start_a_list else new
    occupied = {note.alone for note in kept}
    for note in set(present).difference(kept):
        yield *(note.alone if note.alone and note.alone not in occupied else note.span), ""
