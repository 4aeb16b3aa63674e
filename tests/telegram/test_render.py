import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from telegram import Bot
from telegram.request import HTTPXRequest

from hqbot.documents.message import Block, Button, Message
from hqbot.redact import MASK
from hqbot.telegram.render import keyboard, parts
from tests.rigs.telegram import FakeTelegram

OWNER = 42
STYLES = ["heading", "text", "code", "output", "commands"]


@pytest.fixture(scope="module")
def send():
    """Sends a message through the real library and returns what arrived, once the fake has had no complaint."""
    with FakeTelegram() as telegram, asyncio.Runner() as loop:
        telegram.add_user(OWNER)
        bot = Bot(telegram.token, telegram.base_url + "/bot", request=HTTPXRequest(httpx_kwargs={"trust_env": False}))
        loop.run(bot.initialize())

        def send(*blocks, **rest):
            message = Message(list(blocks), **rest)
            sent = [
                loop.run(bot.send_message(OWNER, part.text, entities=part.entities, reply_markup=keyboard(message)))
                for part in parts(message)
            ]
            assert not telegram.warnings
            return sent

        yield send
        loop.run(bot.shutdown())


def marks(*sent):
    return [(e.url or e.type, text) for message in sent for e, text in message.parse_entities().items()]


def without_space(text):
    return re.sub(r"[\s\u200b]", "", text)


def test_each_style_has_its_look_and_an_empty_block_is_a_blank_line(send):
    blocks = [Block("🚀 Fix a.py", "heading"), Block(), Block("ls /tmp", "code"), Block("\x1b[31mb.py\n", "output")]
    [sent] = send(*blocks, Block("/ok_k7f2m for notes.md", "commands"))
    assert sent.text == "🚀 Fix a.py\n\nls /tmp\nb.py\n/ok_k7f2m for notes.md"
    assert marks(sent) == [
        ("bold", "🚀 Fix "),
        ("code", "a.py"),
        ("pre", "ls /tmp"),
        ("expandable_blockquote", "b.py"),
        ("code", "b.py"),
        ("bot_command", "/ok_k7f2m"),
        ("code", "notes.md"),
    ]


def test_words_arrive_as_written(send):
    text = "a < b && *c* <b>d</b> &amp; _e_ ` demo-api#3, #12, e.g. v1.2 and/or $5"
    [sent] = send(Block(text))
    assert sent.text == text
    assert marks(sent) == [("code", "/b")]


@pytest.mark.parametrize("around", ["See {}.", "请看{}。"])
@pytest.mark.parametrize("word", ["README.md", "x.museum", "/tmp", "/ok_abc", "@dataclass", "#todo", "#待办", "$HOME"])
def test_nothing_becomes_a_false_link(send, around, word):
    assert marks(*send(Block(around.format(word)))) == [("code", word)]


def test_code_spans_and_real_links_are_drawn(send):
    [sent] = send(Block("Run `a | b`, read [the plan](https://example.com/a_(b)) (or https://example.com/x)."))
    assert sent.text == "Run a | b, read the plan (or https://example.com/x)."
    assert marks(sent) == [
        ("code", "a | b"),
        ("https://example.com/a_(b)", "the plan"),
        ("https://example.com/x", "https://example.com/x"),
    ]


@pytest.mark.parametrize("url", ["docs/plan.md", "http://localhost:8000/a", "https://bank.com@example.com"])
def test_a_link_that_would_not_open_as_it_reads_stays_in_sight(send, url):
    [sent] = send(Block(f"[plan]({url})"))
    assert (sent.text, marks(sent)) == (f"[plan]({url})", [("code", url)])


@pytest.mark.parametrize("label", ["bank.com", "https://bank.com", "bank\u200b.com", "bank．com", "example.co"])
def test_a_label_cannot_pose_as_another_address(send, label):
    [sent] = send(Block(f"[{label}](https://example.com)"))
    assert sent.text == f"[{label}](https://example.com)"
    assert all(kind in ("code", text) for kind, text in marks(sent))


@pytest.mark.parametrize("style", STYLES)
def test_secrets_are_masked_in_every_style(send, style):
    [sent] = send(Block("TOKEN=abc [log](https://example.com/?token=abc)", style))
    assert MASK in sent.text
    assert "abc" not in sent.to_json()


def test_characters_that_telegram_would_drop_are_shown(send):
    [sent] = send(Block("a\0b\rc\ud800d\u202ee\r\nf", "code"))
    assert sent.text == "a␀b␍c\ufffdd\ufffde\nf"


@pytest.mark.parametrize(("piece", "separator"), [("one whole line", "\n"), ("word", " "), ("`a`", " ")])
def test_long_text_is_cut_between_lines_or_words(send, piece, separator):
    sent = send(Block(separator.join([piece] * 1500)))
    assert len(sent) > 1
    assert [found for message in sent for found in message.text.split(separator)] == [piece.strip("`")] * 1500


def test_many_long_links_all_survive(send):
    urls = [f"https://example.com/{n}/{'x' * 900}" for n in range(30)]
    assert marks(*send(Block(" ".join(f"[log]({url})" for url in urls)))) == [(url, "log") for url in urls]


def test_a_cut_inside_a_word_makes_no_link(send):
    assert marks(*send(Block("a" * 4096 + "/tmp"))) == [("code", "/tmp")]


def test_buttons_are_redacted_shortened_and_wrapped(send):
    labels = ["TOKEN=abc", " ", "long " * 40, *map(str, range(120))]
    [sent] = send(buttons=[[Button(label, "ok") for label in labels]])
    rows = sent.reply_markup.inline_keyboard
    assert [len(row) for row in rows] == [8] * 12 + [4]
    assert [button.text for button in rows[0][:3]] == [f"TOKEN={MASK}", "…", "long " * 11 + "long…"]


def test_a_reply_hint_opens_the_reply_box():
    assert keyboard(Message([], reply_hint="x" * 99)).input_field_placeholder == "x" * 63 + "…"
    assert keyboard(Message.of("plain")) is None


TRICKY = [*" \n\t\r\0`[]()<&*./@#$😀中。\ud800\u200b\u2028", "a", "README.md", "/tmp", "@name", "#tag", "$HOME", "`x`"]
piece = st.sampled_from([*TRICKY, "https://example.com/a", "http://localhost"]) | st.text(max_size=4)
phrase = st.lists(piece, max_size=8).map("".join)
texts = st.lists(st.builds(str.__mul__, phrase, st.sampled_from([1, 1, 1, 120, 700])), max_size=3).map("".join)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.builds(Block, texts, st.sampled_from(STYLES)), max_size=3))
def test_any_text_in_any_style_is_accepted_whole_and_without_false_links(send, blocks):
    def printable(text):
        return without_space(re.sub("[`\0-\x1f\x7f-\x9f␀-␟\ud800-\udfff\ufffd\u202a-\u202e\u2066-\u2069…]", "", text))

    sent = send(*blocks)
    assert printable("".join(message.text for message in sent)) == printable(Message(blocks).text)
    found = {entity.type for message in sent for entity in message.entities}
    assert not found & {"url", "mention", "hashtag", "cashtag"}
    assert "bot_command" not in found or any(block.style == "commands" for block in blocks)
