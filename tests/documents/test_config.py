"""hq.toml as people write it."""

import pytest

from hqbot.documents import config
from hqbot.documents.config_edit import set_project
from hqbot.errors import HqError

TEXT = """# My projects
wip_limit = 2  # no more

[[projects]]
path = "~/a"  # the first
# nightly = true

# The shop
[[projects]]
path = "~/b"
scope = "src/**"

[projects.guards]
command_guard = "warn"
"""
FORMS = {
    "plain": TEXT,
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "no final newline": TEXT.rstrip(),
    "windows, no final newline": TEXT.rstrip().replace("\n", "\r\n"),
    "mixed": TEXT.replace("\n", "\r\n", 3),
}


def edited(text, path, values):
    return set_project(text, path, path.__eq__, values)


def paths(text):
    return [project.path for project in config.parse(text).projects]


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_it_reads_the_same(form):
    parsed = config.parse(FORMS[form])
    assert parsed == config.parse(TEXT)
    assert (parsed.wip_limit, parsed.projects[1].scope, parsed.projects[0].nightly) == (2, ("src/**",), False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"~/b"', "~/b", "line 10: not valid TOML"),
        ('"~/b"', "“~/b”", "line 10: not valid TOML ([“], U+201C"),
        ("= 2", "=\u00a02", "line 2: not valid TOML ([\u00a0], U+00A0"),
        ("scope =", "scoep =", "line 11: unknown key scoep; did you mean scope?"),
        ("= 2", '= "two"', "line 2: bad wip_limit"),
        ('"warn"', '"warm"', "line 14: bad command_guard"),
        ("command_guard", "comand_guard", "line 14: unknown key comand_guard"),
        ('path = "~/b"', "", "line 9: bad path"),
        ('"~/b"', '"~/\\u0000"', "line 10: bad path"),
        ("# The shop\n[[projects]]", "# The shop\n[[project]]", "line 9: unknown key project; did you mean projects?"),
        ("# My projects", "nightly = true", "line 1: nightly belongs"),
        ("# nightly = true", "wip_limit = 5", "line 6: wip_limit belongs"),
        ("# nightly = true", 'command_guard = "off"', "line 6: command_guard belongs"),
    ],
)
def test_a_slip_is_named_with_its_line_and_cause(old, new, message):
    with pytest.raises(HqError) as raised:
        config.parse(TEXT.replace(old, new))
    assert str(raised.value).startswith(f"hq.toml, {message}")


@pytest.mark.parametrize("form", FORMS)
def test_adding_a_project_only_appends_lines_that_end_like_the_others(form):
    text = FORMS[form]
    after = edited(text, '/c "d"', {"name": "店"})
    assert after.startswith(text)
    assert paths(after) == ["~/a", "~/b", '/c "d"']
    added = after.removeprefix(text)
    assert added.count("\r\n") == (added.count("\n") if "\r\n" in text else 0)
    assert edited(after, '/c "d"', {"name": "店"}) == after


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("path", ["~/a", "~/b"])
def test_setting_a_key_adds_one_line_and_removing_a_project_keeps_the_comments(form, path):
    text = FORMS[form]
    changed = edited(text, path, {"level": "gate"})
    assert [project.path for project in config.parse(changed).projects if project.level == "gate"] == [path]
    assert [line for line in changed.split("\n") if "level" not in line] == text.split("\n")

    removed = edited(text, path, None)
    assert paths(removed) == sorted({"~/a", "~/b"} - {path})
    assert all(comment in removed for comment in ("# My projects", "# no more", "# nightly = true", "# The shop"))
    assert set(removed.split("\n")[:-1]) <= set(text.split("\n"))


@pytest.mark.parametrize("text", ["", "# Empty", "projects = []\n", 'projects = [{path = "/a"}]\n', "[hq]\nx = 1\n"])
def test_a_project_can_be_added_to_and_removed_from_any_layout(text):
    added = edited(text, "/new", {})
    assert paths(added) == [*paths(text), "/new"]
    assert paths(edited(added, "/new", None)) == paths(text)
