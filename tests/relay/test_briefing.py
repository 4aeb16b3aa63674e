from hqbot.asks import mail
from tests.rigs.world import question, status_text

DECISIONS = "# Decisions\n\n## D-001 Use SQLite (2027-01-01 · Mei)\n\nOne file is enough.\n"


def test_a_new_session_gets_the_protocol_status_decisions_preferences_and_answers(relay):
    status = status_text(question("First?"), question("Second?"), upcoming=["- Add the cache"])
    project = relay.project(files={"STATUS.md": status, "DECISIONS.md": DECISIONS})
    (relay.home.path / "PREFERENCES.md").write_text("\ufeffNo new dependencies.\n")
    relay.press("ok")

    told = project.agent().begin()

    parts = ["hqbot verify", "Work goes on.", "(not answered yet) Second?", "▶ Add the cache", '"First?": approved']
    parts += ["D-001 Use SQLite: One file is enough.", "\nNo new dependencies."]
    assert [part for part in parts if part not in told] == []


def test_huge_files_and_much_mail_share_the_room(relay):
    decisions = "".join(f"## D-{number} Choice {number}\n\n{'Because. ' * 50}\n\n" for number in range(1, 1000))
    status = status_text(upcoming=[f"- Step {number} of the plan" for number in range(2000)])
    project = relay.project(files={"STATUS.md": status, "DECISIONS.md": decisions})
    (relay.home.path / "PREFERENCES.md").write_text("Be brief. " * 50_000)
    for number in range(100):
        mail.send(project.folder, f"Letter {number} " + "word " * 50)

    told = project.agent().begin()

    assert len(told) < 10_000
    parts = ["Never tick a box", "Step 9 of", "D-999 Choice 999", "Be brief. " * 50, "Letter 0 "]
    assert [part for part in parts if part not in told] == []


def test_an_unreadable_file_is_named_and_spoils_no_other_part(relay):
    project = relay.project(files={"DECISIONS.md": DECISIONS})
    (relay.home.path / "PREFERENCES.md").write_bytes(b"\xff\xfe")
    told = project.agent().begin()
    assert "PREFERENCES.md" in told
    assert "Use SQLite" in told
