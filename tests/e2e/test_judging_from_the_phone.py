import base64

from tests.rigs.world import question, until

PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
PARTS = " — Check: look — Expect: fine — Suggest: see above"


def test_each_option_gets_a_button_and_free_text_is_still_taken(world):
    inline = f"- [ ] **Which database?** — A. Postgres B. SQLite (recommended){PARTS}"
    bullets = "- [ ] **用哪种字体**\n  - A. 宋体\n  - B. 黑体（最推荐）\n  - C. 楷体"
    project = world.project(questions=[inline, bullets])
    world.start()

    card = world.message("Which database?")
    assert [button.text for button in card.buttons][:2] == ["A. Postgres", "⭐ B. SQLite"]
    world.tap(card, "SQLite")
    assert "see above → Mei: B. SQLite\n" in project.read()
    assert "B. SQLite" in project.agent().prompt()

    card = world.message("用哪种字体")
    assert [button.text for button in card.buttons][:3] == ["A. 宋体", "⭐ B. 黑体", "C. 楷体"]
    world.say("都不要", reply_to=card)
    until(lambda: "**用哪种字体** → Mei: 都不要" in project.read())


def test_only_real_images_inside_the_project_are_attached_and_links_stay_links(world):
    project = world.project(files={"notes.png": "TOKEN=not an image"})
    (project.path / "shots").mkdir()
    for path in ("shots/new label.png", "shots/旧版.png", "shots/plain.PNG", "../outside.png"):
        (project.path / path).write_bytes(PNG)
    (project.path / "link.png").symlink_to(world.root / "outside.png")
    inside = "![new](shots/new%20label.png) 对比shots/旧版.png，and shots/plain.PNG."
    others = f"../outside.png link.png {world.root}/outside.png notes.png gone.png https://example.com/shots/plain.PNG"
    project.ask(f"- [ ] **Readable?** — Check: {inside} {others} — Expect: like [the draft](https://example.com/d)")

    card = world.start().message("Readable?")

    attached = [message.file_name for message in world.messages() if message.kind != "text"]
    assert attached == ["new label.png", "旧版.png", "plain.PNG"]
    assert "https://example.com/d" in [entity.get("url") for entity in card.entities]


def test_a_recorded_answer_is_offered_when_the_question_comes_again(world):
    project = world.project(questions=[question("Should reservations expire after seven days?")])
    world.start().say("No: ten days", reply_to=world.message("reservations"))
    answered = world.message("Commented", "reservations")

    world.tap(answered, "Record")
    world.tap(answered, "Record")
    assert project.read("DECISIONS.md").count("\n## D-0") == 1
    assert "No: ten days" in project.read("DECISIONS.md")
    world.message("Recorded as D-001")

    project.ask(question("Do reservations expire after seven days?"), question("Rename the map page?"))
    assert "Decided before" not in world.message("map page").text
    world.tap(world.message("demo#2", "Decided before, D-001", "No: ten days"), "Same as before")
    assert "→ Mei: Same as D-001" in project.read()


def test_the_card_says_when_a_recorded_answer_was_undone(world):
    world.project(questions=[question("Drop the table?")])
    world.tap(world.start().message("Drop the table?"), "Approve")
    world.tap(world.message("Approved"), "Record")
    world.tap(world.message("Recorded as D-001"), "Undo")

    assert world.message("❓ demo#1", "D-001 in DECISIONS.md still records your earlier answer")
