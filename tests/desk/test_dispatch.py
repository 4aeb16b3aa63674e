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
    project, sounds = office.project(), []
    for count in range(1, 10):
        project.ask(*questions(count))
        office.scan()
        sounds += [card.sound for card in office.sent()]
        office.wait(60 if count == 8 else 1)
    assert sounds == [True] * 5 + [False] * 3 + [True]
