"""/status, /todo, /brief, /pause and /resume."""

from hqbot.desk import answers, board, briefs, pausing
from hqbot.documents.message import Block, Button, Message, shortened
from hqbot.locales import t
from hqbot.store import outbox
from hqbot.telegram import answering
from hqbot.telegram.request import FULL_STOPS, Command, Request

_CARDS_A_PAGE = 10


def _status(request: Request) -> None:
    rows = board.rows(request.home)
    blocks = []
    for row in rows:
        blocks.append(Block(" · ".join([row.project.name, *row.figures]), "heading"))
        blocks += [Block(line) for line in (shortened(row.summary, 160), *row.attention) if line]
        blocks.append(Block())
    blocks += [Block(f"⚠️ {line}") for line in board.warnings(request.home, rows)]
    request.reply(Message(blocks) if blocks else t("board.empty"))


def _todo(request: Request) -> None:
    home, word = request.home, request.text.rstrip(FULL_STOPS)
    if answering.names_an_ask(word) or word.isdigit():
        outbox.send_card(home.db, answers.find(home, word).id, requested=True)
    else:
        _send_page(request, home.registry.named(word).id if word else 0, after=0)


def _more(request: Request) -> None:
    project_id, after = map(int, request.words)
    _send_page(request, project_id, after)


def _send_page(request: Request, project_id: int, after: int) -> None:
    asks = [ask for ask in board.todo(request.home) if ask.id > after and project_id in (0, ask.project_id)]
    asks.sort(key=lambda ask: ask.id)
    with request.home.db.transaction():
        for ask in asks[:_CARDS_A_PAGE]:
            outbox.send_card(request.home.db, ask.id, requested=True)
        if not asks:
            request.reply(t("board.nothing_waits"))
        elif rest := asks[_CARDS_A_PAGE:]:
            more = Button(t("chat.show_more"), f"more {project_id} {asks[_CARDS_A_PAGE - 1].id}")
            request.reply(Message([Block(t("chat.more_wait", n=len(rest)))], [[more]]))


def _brief(request: Request) -> None:
    request.reply(briefs.on_request(request.home).message())


def _pause(request: Request) -> None:
    request.reply(pausing.pause(request.home, request.words))


def _resume(request: Request) -> None:
    request.reply(pausing.resume(request.home, request.text))


COMMANDS = [
    Command("todo", _todo, "chat.menu_todo", is_slow=True),
    Command("more", _more, is_slow=True),
    Command("status", _status, "chat.menu_status", is_slow=True, takes_text=False),
    Command("brief", _brief, "chat.menu_brief", is_slow=True, takes_text=False),
    Command("pause", _pause, "chat.menu_pause"),
    Command("resume", _resume, "chat.menu_resume"),
]
