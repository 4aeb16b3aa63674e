"""The brief: what waits for the owner and what needs attention, across all projects."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from hqbot.asks.ledger import Ask
from hqbot.desk import board, brief_files, cards
from hqbot.desk.attention import DAY, Weight, age
from hqbot.desk.features import KINDS
from hqbot.documents import brief as brief_document
from hqbot.documents.message import Block, Message, shortened
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox

_LINES_IN_CHAT = 15
_TITLE_CHARACTERS = 120


@dataclass(frozen=True)
class Line:
    text: str
    ask: Ask | None = None


@dataclass(frozen=True)
class Brief:
    heading: str
    sections: dict[str, list[Line]]
    fine: list[str]
    open_asks: list[Ask]

    def message(self, most_lines: int | None = _LINES_IN_CHAT) -> Message:
        blocks = [Block(self.heading, "heading")]
        for name, lines in self.sections.items():
            blocks += [
                Block(),
                Block(t(f"brief.{name}"), "heading"),
                *(Block(f"• {line.text}") for line in lines[:most_lines]),
            ]
            if most_lines and len(lines) > most_lines:
                blocks.append(Block(t("brief.more", n=len(lines) - most_lines)))
        if self.fine:
            blocks += [Block(), Block(t("brief.fine", names=", ".join(self.fine)))]
        asks = self.open_asks
        buttons = [[cards.show_button(len(asks), (ask.kind for ask in asks))]] if asks else []
        return Message(blocks, buttons, sound=any(KINDS[ask.kind].has_sound and not ask.snoozed_until for ask in asks))

    def markdown(self) -> str:
        lines = [f"# {self.heading}", "", t("brief.how_to_answer")]
        for name, section in self.sections.items():
            lines += ["", f"## {t(f'brief.{name}')}", ""]
            lines += [
                brief_document.ask_line(line.ask.token, _in_full(line.ask, line.text)) if line.ask else f"- {line.text}"
                for line in section
            ]
        if self.fine:
            lines += ["", t("brief.fine", names=", ".join(self.fine))]
        return "\n".join(lines) + "\n"


def _in_full(ask: Ask, line: str) -> str:
    parts = (
        t(f"asks.label_{part}", text=ask.data[part]) for part in ("check", "expect", "suggest") if ask.data.get(part)
    )
    return " · ".join([line, *parts])


def _noted(rows: list[board.Row], weight: Weight) -> list[str]:
    return [f"{row.project.name}: {t('brief.separator').join(texts)}" for row in rows if (texts := row.texts(weight))]


def compose(home: Home, since: float) -> Brief:
    now, rows = time.time(), board.rows(home, since)

    def line(ask: Ask) -> Line:
        waited = age(now - ask.created_at) if ask.state == "open" else t("brief.commented")
        return Line(f"{ask.label} {shortened(ask.title, _TITLE_CHARACTERS)} · {waited}", ask)

    waiting = sorted((ask for row in rows for ask in row.waiting), key=lambda ask: ask.created_at)
    blockers = [ask for row in rows for ask in row.blockers]
    attention, remarks = _noted(rows, "amiss") + board.warnings(home, rows, since), _noted(rows, "remark")
    counts = {"waiting": len(waiting), "blocked": len(blockers), "failing": sum(row.is_failing for row in rows)}
    news = [t(f"brief.count_{name}", n=count) for name, count in counts.items() if count]
    if attention and not news:
        news = [t("brief.count_attention", n=len(attention))]
    news = news or [t("brief.nothing_needed" if remarks else "brief.all_fine" if rows else "board.empty")]
    local = home.settings.local(now)
    date = t(
        "brief.date",
        weekday=t("brief.weekdays").split()[local.weekday()],
        day=local.day,
        month=t("brief.months").split()[local.month - 1],
    )
    sections = {
        "waiting": [line(ask) for ask in waiting],
        "blocked": [line(ask) for ask in blockers],
        "attention": [Line(text) for text in attention],
        "remarks": [Line(text) for text in remarks],
    }
    fine = [row for row in rows if not (row.waiting or row.blockers or row.notes)]
    return Brief(
        " · ".join([f"{'☀️' if 4 <= local.hour < 17 else '🌙'} {date}", *news]),
        {name: lines for name, lines in sections.items() if lines},
        [row.project.name if row.checks else f"{row.project.name} ({t('checks.none')})" for row in fine],
        [ask for ask in (*waiting, *blockers) if ask.state == "open"],
    )


def on_request(home: Home) -> Brief:
    brief_files.harvest(home)
    now = time.time()
    brief = compose(home, min(home.db.recall("briefs", {}).get("sent_at", now), now - DAY))
    brief_files.write(home, f"{home.settings.local(now):%Y-%m-%d-%H%M}", brief.markdown())
    return brief


def send_if_due(home: Home) -> None:
    """A schedule is a stored fact held against the wall clock, so sleep or a clock change gives exactly one brief."""
    with home.lock("brief-schedule"):
        now, state = time.time(), home.db.recall("briefs")
        if state is None or state["started_at"] > now:  # the first start, or the clock was wrong at the time
            state = {"started_at": now - now % 60, "covered": state["covered"] if state else []}
            home.db.remember("briefs", state)
        slots = _past_slots(home, now)
        if not slots or slots[-1][1] in state["covered"] or slots[-1][0].timestamp() < state["started_at"]:
            return
        brief_files.harvest(home)
        # A brief that never got through gives way to this one, which then covers its time as well.
        is_last_unsent = outbox.cancel(home.db, state.get("topic", ""))
        since = state.get("since" if is_last_unsent else "sent_at", now + 1)
        since = since if since <= now else state["started_at"] - DAY
        brief, topic = compose(home, since), f"brief:{slots[-1][1]}"
        covered = list(dict.fromkeys([*state["covered"], *(name for _, name in slots)]))[-30:]
        with home.db.transaction():
            outbox.post(home.db, brief.message(), topic=topic)
            home.db.remember("briefs", state | {"covered": covered, "sent_at": now, "since": since, "topic": topic})
        brief_files.write(home, slots[-1][1], brief.markdown())


def _past_slots(home: Home, now: float) -> list[tuple[datetime, str]]:
    settings = home.settings
    days = [settings.local(now).date() - timedelta(days) for days in range(3)]
    times = {"morning": settings.morning_brief, "evening": settings.evening_brief}
    slots = [
        (datetime.combine(day, at, settings.zone), f"{day}-{name}") for day in days for name, at in times.items() if at
    ]
    return sorted(slot for slot in slots if slot[0].timestamp() <= now)
