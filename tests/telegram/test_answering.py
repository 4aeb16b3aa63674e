"""Taps, replies and typed commands, through the real bot."""

import re
from concurrent.futures import ThreadPoolExecutor

from tests.rigs.world import OWNER, question, status_text, until

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def typed_approval(card):
    return re.search(r"/ok_\w+", card.text)[0]


def test_no_way_of_answering_an_old_wording_approves_the_new(world):
    project = world.project(questions=[DROP])
    old = world.start().message("Drop")
    world.todo()
    project.ask(changed := DROP.replace("yes", "and its backups"))
    assert world.message("and its backups").id == old.id

    tap = world.tap(old, "Approve")
    assert tap.show_alert
    assert "has changed" in tap.text
    world.say(typed_approval(old))
    world.message("has changed since you saw it")
    assert "has changed" in world.hqbot("ok", "demo#1", check=False).stderr
    assert project.read() == status_text(changed)

    world.tap(world.message("and its backups"), "Approve")
    assert "[x]" in project.read()


def test_a_reply_written_before_the_question_changed_answers_nothing(world):
    project = world.project(questions=[DROP])
    card = world.start().message("Drop")
    world.stop()
    world.say("go ahead", reply_to=card)
    project.ask(changed := DROP.replace("yes", "and its backups"))
    world.start().message("has changed since you saw it")
    assert project.read() == status_text(changed)


def test_a_tap_on_what_is_settled_or_withdrawn_says_so_and_changes_nothing(world):
    project = world.project(questions=[DROP, KEEP])
    keep, drop = world.start().message("Keep"), world.message("Drop")
    world.tap(drop, "Approve")
    assert "already" in world.tap(drop, "Approve").text
    assert "already settled" in world.tap(drop, "Later").text
    approved = world.message("✅ Approved", "Drop")
    assert "Undo" not in approved.buttons[0].text
    world.tap(approved, "Undo")
    assert "no answer to undo" in world.tap(approved, "Undo").text

    project.ask(DROP)
    assert world.message("Withdrawn", "Keep").buttons == []
    assert "was withdrawn" in world.tap(keep, "Approve").text
    assert project.read() == status_text(DROP)


def test_taps_terminal_answers_and_a_verify_run_at_once_all_land_once(world):
    items = [question(f"Number {number}?") for number in range(1, 9)]
    project = world.project(questions=items)
    world.start().message("Number 8?")
    cards = world.messages("Number")
    with ThreadPoolExecutor(9) as pool:
        commands = [pool.submit(world.hqbot, "verify")]
        commands += [pool.submit(world.hqbot, "note", f"demo#{number}", f"word {number}") for number in range(1, 9)]
        taps = [world.telegram.tap(OWNER, card, "Approve") for card in cards for _ in range(1 + (card is cards[0]))]
    assert all(command.result() for command in commands)
    until(lambda: all(tap.answered for tap in taps))

    for number, item in enumerate(items, 1):
        assert f"{item.replace('[ ]', '[x]')} → Mei: word {number}\n" in project.read()
    assert "| unit | quick | ✅" in project.read()
    assert project.agent().prompt().count("the owner says") == 8


def test_whatever_is_typed_with_or_at_a_card_is_kept(world):
    project = world.project(questions=[DROP, KEEP])
    keep, drop = world.start().message("Keep"), world.message("Drop")
    world.say(f"{typed_approval(drop)} but back it up")
    world.say("/ok", reply_to=keep)
    world.say("/run_tests first", reply_to=keep)
    answered = f"{DROP} → Mei: but back it up", f"{KEEP} → Mei: /run_tests first"
    until(lambda: project.read() == status_text(*answered).replace("[ ]", "[x]"))


def test_a_number_in_a_comment_is_never_taken_for_an_id(world):
    asked = [question(f"Number {number}?") for number in range(1, 8)]
    project = world.project(questions=asked)
    cards = [world.start().message("Number 7?"), *(world.message(f"Number {number}?") for number in range(1, 7))]
    for unclear in ("/ok demo#1 2 retries at most", "/ok demo#1 and demo#2", "/ok the first 2"):
        world.say(unclear)
    world.say("/ok demo#3 but only 2 retries")
    world.say("/ok 2 retries are enough", reply_to=cards[4])
    world.say("/note 1 retry", reply_to=cards[5])
    world.say("/status should be public", reply_to=cards[5])
    world.say("/note demo＃5不行", reply_to=cards[1])
    world.say("/ok demo#6, demo#7")
    answered = [item.replace("[ ]", "[x]") for item in asked]
    expected = [*asked[:2], f"{answered[2]} → Mei: but only 2 retries", f"{answered[3]} → Mei: 2 retries are enough"]
    expected += [f"{asked[4]} → Mei: 1 retry → Mei: /status should be public → Mei: 不行", *answered[5:]]
    until(lambda: project.read() == status_text(*expected))
    until(lambda: len(world.messages("Nothing was approved")) == 3)


def test_a_long_question_arrives_as_written_with_its_buttons_last_and_stays_in_step(world):
    words = " ".join(f"<b>{number} & README.md /tmp" for number in range(450))
    project = world.project(questions=[f"{DROP}\n  - {words}"])
    last = world.start().message("Reply to comment")
    parts = world.messages()
    assert len(words) > 10_000
    assert words in " ".join(part.text for part in parts)
    assert [bool(part.buttons) for part in parts] == [False] * (len(parts) - 1) + [True]
    assert [part.silent for part in parts] == [False] + [True] * (len(parts) - 1)
    assert {entity["type"] for part in parts[:-1] for entity in part.entities} == {"bold", "code"}

    world.say("shorter, please", reply_to=parts[1])
    until(lambda: "→ Mei: shorter, please" in project.read())
    world.hqbot("undo", "demo#1")
    project.ask(DROP)
    until(lambda: world.telegram.message(last).text == "…")
    world.tap(world.telegram.message(parts[0]), "Approve")
    assert world.message("✅ Approved", "Drop").id == parts[0].id
    assert [message.id for message in world.messages() if message.buttons] == [parts[0].id]


def test_strangers_and_groups_change_nothing_and_learn_nothing(world):
    project = world.project(questions=[DROP])
    card, telegram = world.start().message("Drop"), world.telegram
    tap = telegram.tap(7, card, "Approve")
    for text in ("/start", "/status", "/ok demo#1", typed_approval(card), "hqbot verify demo"):
        telegram.say(7, text)
        telegram.say(7, text, group=-100)
        telegram.say(OWNER, text, group=-100)
    world.say("/help")
    world.message("These commands")

    assert telegram.messages(7) == telegram.messages(-100) == []
    assert tap.text == ""
    assert len(world.messages()) == 2
    assert project.read() == status_text(DROP)


def test_forty_questions_at_once_are_one_digest_with_cards_on_demand(world):
    projects = [world.project(name) for name in ("one", "two", "three", "four")]
    world.start().say("/help")
    world.message("These commands")
    for project in projects:
        project.ask(*(question(f"Number {number}?") for number in range(10)))

    digest = world.message("new questions", timeout=30)
    until(lambda: len(world.todo()) == 40)
    world.tap(digest, "Answer")
    world.message("30 more wait")
    assert len(world.messages("new questions")) == 1
    assert not digest.silent
    assert [message for message in world.messages() if message.id > digest.id and not message.silent] == []
    assert len([card for card in world.messages("Number") if card.id > digest.id]) == 10


def test_a_command_is_understood_with_a_phones_punctuation(world):
    asked = [question(f"Number {number}?") for number in range(1, 7)]
    project = world.project(questions=asked)
    world.start()
    cards = [world.message(f"Number {number}?") for number in range(1, 7)]
    replies = ["/Ok.", "/ok, but later", "/ok可以", "/note：不要", "/status.html is blank"]
    for text, card in zip(replies, cards, strict=False):
        world.say(text, reply_to=card)
    for text in ("/ok Demo#6.", "/undo demo#6。", "/note demo#6. Too slow."):
        world.say(text)
    first, second, third = (item.replace("[ ]", "[x]") for item in asked[:3])
    expected = [first, f"{second} → Mei: but later", f"{third} → Mei: 可以", f"{asked[3]} → Mei: 不要"]
    expected += [f"{asked[4]} → Mei: /status.html is blank", f"{asked[5]} → Mei: Too slow."]
    until(lambda: project.read() == status_text(*expected))


def test_a_forward_commands_nothing_and_a_pasted_link_keeps_its_address(world):
    project = world.project(questions=[DROP])
    card = world.start().message("Drop")
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    world.telegram.say(OWNER, "/ok demo#1", forward_origin=origin)
    world.message("Nothing was recorded")
    link = {"type": "text_link", "offset": 4, "length": 4, "url": "https://example.com/a"}
    world.telegram.say(OWNER, "see this", card, entities=[link])
    until(lambda: project.read() == status_text(f"{DROP} → Mei: see this [this](https://example.com/a)"))
