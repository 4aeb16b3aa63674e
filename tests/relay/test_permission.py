import pytest


@pytest.fixture
def card_for(relay):
    relay.away()
    agent = relay.project().in_turn()

    def card_for(tool, **given):
        relay.request(agent, tool_name=tool, tool_input=given)
        return relay.card(relay.open_asks("permission")[-1].number)

    return card_for


def code(card):
    return "".join(block.text for block in card.blocks if block.style == "code")


def test_a_command_is_shown_whole_with_its_switches_and_a_long_one_is_attached(card_for):
    card = card_for("Bash", command="make\nmake install", description="Build", dangerouslyDisableSandbox=True)
    assert card.text.startswith("🔐 demo#1 · Claude Code wants to run: make make install")
    assert code(card) == "make\nmake install\ndangerouslyDisableSandbox: true"
    assert "masked" not in card.text
    assert card.blocks[-1].text.startswith("A reply denies it")
    assert card.blocks[-1].text.endswith("(✅ Allow)")

    long = "echo word; " * 1000 + "echo last"
    card = card_for("Bash", command=long)
    assert (code(card), card.attachments[0].text) == ("", long)


def test_edits_are_shown_as_diffs_and_other_tools_by_all_their_arguments(relay, card_for):
    path = str(relay.root / "demo" / "app.py")
    edit = card_for("Edit", file_path=path, old_string="a\nb", new_string="c", replace_all=True)
    assert code(edit) == "file_path: app.py\n-a\n-b\n+c\nreplace_all: true"
    assert "replaces all that the file now holds" in card_for("Write", file_path=path, content="x\n").text
    assert code(card_for("mcp__db__drop", table="users", dry_run=False)) == "table: users\ndry_run: false"


def test_a_link_out_of_the_project_shows_where_it_leads(relay, card_for):
    (relay.root / "demo" / "link").symlink_to(relay.root / "outside")
    assert str(relay.root / "outside") in code(card_for("Write", file_path="link", content="x"))


def test_a_codex_card_owns_up_to_the_unknown_folder_and_names_each_file_outside_the_project(relay):
    relay.away()
    agent = relay.project().in_turn("codex")
    (relay.root / "demo" / "link").symlink_to(relay.root / "outside")
    patch = f"*** Begin Patch\n*** Add File: {'a' * 80}\n+x\n*** Update File: link\n+x\n*** End Patch"
    relay.request(agent)
    relay.request(agent, tool_name="apply_patch", tool_input={"command": patch})

    assert "does not say in which folder" in relay.card(1).text
    assert f"Outside the project: {relay.root / 'outside'}" in relay.card(2).text


def test_the_card_says_when_a_secret_was_masked_and_the_database_never_holds_it(relay, card_for):
    card = card_for("Bash", command="API_TOKEN=hunter2hunter2 deploy")
    assert "you do not see all of this request" in card.text
    assert "hunter2" not in card.text + str(relay.ask())
