"""Draws any ask in its present state."""

import time
from collections.abc import Iterable

from hqbot.asks import items, ledger, mail, reading
from hqbot.asks.kind import Kind, button
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.desk import board
from hqbot.desk.features import KINDS
from hqbot.documents.message import Block, Button, Message, shortened
from hqbot.gate import in_force
from hqbot.locales import t
from hqbot.projects.home import Folder, Home

_SUMMARY_CHARACTERS, _LABEL_CHARACTERS = 160, 30


def draw(home: Home, ask: Ask, *, in_chat: bool = True) -> Message:
    folder, kind = home.folder_by_id(ask.folder_id), KINDS[ask.kind]
    heading = f"{kind.icon} {ask.label} · {ask.title}"
    if folder is None:
        return Message([Block(t("cards.withdrawn", why=t("cards.project_removed")), "heading"), Block(heading)])
    if ask.state in ("withdrawn", "expired"):
        ending = t(f"cards.{ask.state}", why=ask.data.get("why", "")).removesuffix(" · ")
        return Message([Block(ending, "heading"), Block(heading), *_spaced(kind.body(folder, ask))])

    answers = ledger.answers(home.db, ask)
    blocks = _answered(folder, kind, ask, answers, heading) if answers else [Block(heading, "heading")]
    blocks += _spaced(kind.body(folder, ask))
    if not answers:
        blocks += _spaced(_context(folder, kind, ask) + (_hint(folder, kind, ask) if in_chat else []))
    buttons = [row for row in (*_rows(folder, kind, ask, answers), kind.buttons(folder, ask)) if row]
    return Message(blocks, buttons, kind.attachments(folder, ask), sound=kind.has_sound and not answers)


def noun(kinds: Iterable[str]) -> str:
    """What to call asks of these kinds, as the end of a sentence's key."""
    return "questions" if set(kinds) == {items.QUESTION} else "cards"


def show_button(count: int, kinds: Iterable[str]) -> Button:
    return Button(t(f"cards.show_{noun(kinds)}", n=count), "todo")


def _spaced(blocks: list[Block]) -> list[Block]:
    return [Block(), *blocks] if blocks and blocks[0].text else blocks


def _answered(folder: Folder, kind: Kind, ask: Ask, answers: list[Answer], heading: str) -> list[Block]:
    last, settings = answers[-1], folder.home.settings
    choices = {choice.name: choice for choice in (*kind.choices(folder, ask), kind.comment(ask)) if choice}
    done = choices[last.choice].done if last.choice in choices else t("cards.answered")
    where = "" if last.via == "telegram" else t(f"cards.via_{last.via}")
    if last.via == "file" and last.choice != COMMENT:
        where = t("cards.ticked_in_file")
    blocks = [
        Block(" · ".join(filter(None, [f"{done} {settings.local(last.at):%H:%M}", where])), "heading"),
        Block(heading),
    ]
    blocks += [Block(f"→ {answer.text}") for answer in answers if answer.text]
    if ask.state == "answered":
        blocks.append(Block(f"⏳ {mail.outlook(folder, ask.session)}"))
    elif kind.tell(ask, last):
        blocks.append(Block(t("cards.agent_told")))
    return blocks


def _context(folder: Folder, kind: Kind, ask: Ask) -> list[Block]:
    lines = [] if folder.is_main else [t("cards.worktree", name=folder.path.name)]
    if ask.revision > 1:
        lines.append(t("cards.revised", time=f"{folder.home.settings.local(ask.revised_at):%H:%M}"))
    if ask.snoozed_until and ask.snoozed_until > time.time():
        lines.append(t("cards.snoozed", time=f"{folder.home.settings.local(ask.snoozed_until):%H:%M}"))
    if kind.shows_standing:
        summary = shortened(reading.last(folder).summary, _SUMMARY_CHARACTERS)
        lines.append(
            " · ".join(filter(None, [summary, board.tally(board.standings(folder, in_force.last(folder).checks))]))
        )
    return [Block(line) for line in lines]


def _hint(folder: Folder, kind: Kind, ask: Ask) -> list[Block]:
    """Telegram forgets a tap that the bot does not fetch in time, but keeps typed text for a day."""
    hints = [kind.reply_hint(ask)] if kind.comment(ask) else []
    if choices := kind.choices(folder, ask):
        typed = next((choice for choice in choices if choice.name == "ok"), choices[0])
        # Among several buttons, the tap that got lost may have been on another.
        key = "cards.hint_typed" if len(choices) == 1 and not kind.buttons(folder, ask) else "cards.hint_typed_as"
        hints.append(t(key, command=f"/{typed.name}_{ask.token}", label=shortened(typed.label, _LABEL_CHARACTERS)))
    return [Block(" · ".join(hints), "commands")] if hints else []


def _rows(folder: Folder, kind: Kind, ask: Ask, answers: list[Answer]) -> list[list[Button]]:
    if answers and not kind.is_amendable:
        return []
    made = {answer.choice for answer in answers}
    choices = [
        choice for choice in kind.choices(folder, ask) if not answers or (made == {COMMENT} and not choice.alone)
    ]
    rows = [[button(ask, choice.name, choice.label)] for choice in choices if choice.alone]
    row = [button(ask, choice.name, choice.label) for choice in choices if not choice.alone]
    if comment := kind.comment(ask):
        row.append(button(ask, COMMENT, comment.label))
    if answers:
        label = t("asks.not_me" if answers[-1].via == "file" else "cards.undo")
        # Last, so that the second half of a double tap on Approve does not land on it.
        row.append(button(ask, f"undo{answers[-1].id}", label))
    elif kind.can_wait:
        row.append(button(ask, "later", t("cards.later")))
    return [*rows, row]
