"""A strict fake Telegram Bot API server for black-box tests. Standard library only.

    with FakeTelegram("123456:TEST") as tg:       # or .start() / .stop()
        # give the bot tg.base_url; it appends /bot<token>/<method>
        # (python-telegram-bot: base_url=tg.base_url + "/bot",
        #                       base_file_url=tg.base_url + "/file/bot")
        tg.say(42, "/start")
        card = tg.wait(lambda: [m for m in tg.messages(42) if m.buttons])[-1]
        tap = tg.tap(42, card, lambda b: "Approve" in b.text)
        tg.wait(lambda: tap.answered)
        assert not tg.rejected and not tg.warnings

It listens on 127.0.0.1 only and never opens a connection itself. As on Telegram, a chat
does not exist until its user has written to the bot (say) or was added (add_user).

Not modelled: topics, parse modes (any is refused), rich messages, file downloads, webhook
delivery, flood control (inject it with fail_next), merging of overlapping entities. Link
detection is approximate. Methods it lacks answer 404 and show up in `rejected`.
"""

from tests.rigs.telegram.records import Button, Call, Message, Tap
from tests.rigs.telegram.server import FakeTelegram

__all__ = ["Button", "Call", "FakeTelegram", "Message", "Tap"]
