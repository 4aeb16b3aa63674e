from tests.rigs.world import question


def questions(count):
    return [question(f"Number {number}?") for number in range(count)]


def test_a_flood_over_many_projects_is_one_digest(office):
    for index in range(20):
        office.project(*questions(2), name=f"project{index}")
    (digest,) = office.sent()
    assert digest.text.startswith("❓ 40 new questions")
    assert digest.sound


def test_the_later_waves_of_a_flood_join_its_digest_and_a_lone_question_still_gets_its_card(office):
    sent = []
    for index in range(5):
        office.project(*questions(8), name=f"project{index}")
        sent += office.sent()
        office.wait(2)
    assert len(sent) == 8 + 1
    assert [digest.text.split("\n")[0] for digest in office.shown("new questions")] == [
        "❓ 32 new questions wait for you"
    ]

    office.project(question("Alone?"))
    assert "Alone?" in office.sent()[0].text


def test_questions_that_trickle_in_stop_ringing_until_there_has_been_a_lull(office):
    sounds = []
    for count in range(1, 10):
        office.project(*questions(1), name=f"project{count}")
        sounds += [card.sound for card in office.sent()]
        office.wait(60 if count == 8 else 1)
    assert sounds == [True] * 5 + [False] * 3 + [True]


def test_one_projects_cards_ring_once_unless_the_owner_has_dealt_with_the_first_or_time_has_passed(office):
    project = office.project(*questions(2))
    assert [card.sound for card in office.sent()] == [True, False]

    office.wait(60)
    project.ask(*questions(3))
    office.scan()
    assert [card.sound for card in office.sent()] == [True]

    office.press("demo#3", "later")
    project.ask(*questions(4))
    office.scan()
    assert [card.sound for card in office.sent()] == [True]


def test_a_digest_with_blockers_in_it_does_not_call_them_questions(office):
    office.project(*questions(10), blocked=["- Needs the certificate"])
    (digest,) = office.sent()
    assert digest.text.startswith("❓ 11 new cards")
    assert digest.buttons[0][0].label == "Show 11 cards"
