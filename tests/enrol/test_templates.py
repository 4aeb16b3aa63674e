import re

import pytest

from hqbot import locales
from hqbot.documents import acceptance, status
from hqbot.enrol import hooks, templates
from tests.enrol.projects import put
from tests.projects.folders import git


@pytest.fixture(params=locales.LANGUAGES)
def language(request):
    locales.use(request.param)
    yield request.param
    locales.use("en")


def write(folder, name="demo", checks=()):
    return templates.write_missing(folder, name=name, owner="Mei", checks=checks)


def test_the_protocol_and_the_status_comment_both_carry_the_essentials(language):
    comment = templates.text("templates/STATUS").split("<!--")[1].split("-->")[0]
    labels = {"en": ["Check", "Expect", "Suggest"], "zh": ["怎么验", "预期", "建议"]}[language]
    for words in ["DECISIONS.md", "hqbot verify", "hqbot ok", "hqbot note", "hqbot undo", "A. B. C.", *labels]:
        assert words in comment
        assert words in templates.text("PROTOCOL")


def test_a_line_based_reader_finds_the_sections_and_no_item_check_or_decision(folder, language):
    assert write(folder) == ["STATUS.md", "ACCEPTANCE.md", "DECISIONS.md"]
    status = (folder / "STATUS.md").read_text()
    assert re.findall(r"(?m)^\s*(## .|>|[-*+] |\d+\. )", status) == [">", "## ❓", "## ⛔", "## ▶", "## ✅"]
    assert status.count("hq:verify") == 2
    (fence,) = re.findall(r"(?s)```hq-checks\n(.*?)```", (folder / "ACCEPTANCE.md").read_text())
    assert [line[0] for line in fence.splitlines()] == ["#"]
    assert not re.search(r"(?m)^\s*## ", (folder / "DECISIONS.md").read_text())


def test_names_and_checks_arrive_as_text(folder, language):
    write(folder, name="{owner}\nstate: done", checks=["quick a  echo ${HOME}"])
    assert "\nproject: {owner} state: done\n" in (folder / "STATUS.md").read_text()
    assert (folder / "ACCEPTANCE.md").read_text().endswith("\nquick a  echo ${HOME}\n```\n")


def test_an_existing_file_or_link_is_never_overwritten(folder):
    put(folder, "STATUS.md")
    (folder / "DECISIONS.md").symlink_to(folder / "elsewhere.md")
    assert write(folder) == ["ACCEPTANCE.md"]
    assert (folder / "STATUS.md").read_text() == ""


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("", ".hq/\n"),
        ("dist", "\n.hq/\n"),
        ("\ufeffa\r\nb\r\n", ".hq/\r\n"),
        ("# .hq/\n", ".hq/\n"),
        ("\ufeff.hq\r\n", ""),
        ("a\n/.hq/ ", ""),
    ],
)
def test_gitignore_gains_one_line_at_most_and_keeps_its_bytes(folder, before, added):
    path = put(folder, ".gitignore", before)
    assert templates.ignore_private_files(folder) == bool(added)
    assert not templates.ignore_private_files(folder)
    assert path.read_bytes() == (before + added).encode()


@pytest.mark.parametrize("inside", ["", "apps/[web] 前端/"])
def test_the_hook_files_stay_out_of_commits(folder, home, inside):
    git(folder, "init", "--template=")
    put(folder / inside, ".hq/gate.log")
    templates.ignore_private_files(folder / inside)
    hooks.install(folder / inside, home)
    assert git(folder, "status", "-z", "-uall") == f"?? {inside}.gitignore\0"


def test_a_tracked_or_ignored_hook_file_is_not_excluded_again(folder):
    git(folder, "init", "--template=")
    put(folder, ".gitignore", ".claude/\n")
    put(folder, ".codex/hooks.json", "{}")
    git(folder, "add", ".")
    templates.ignore_private_files(folder)
    assert not (folder / ".git/info/exclude").exists()


def test_a_new_project_has_a_summary_and_no_item_check_or_problem(folder, language):
    write(folder)
    found = status.parse((folder / "STATUS.md").read_text(), ["Mei"])
    assert found.summary
    assert found.questions == found.blockers == found.next == ()
    declared = acceptance.parse((folder / "ACCEPTANCE.md").read_text())
    assert declared.checks == declared.problems == ()


def test_the_protocols_example_questions_are_complete(language):
    example = templates.text("PROTOCOL").split("```markdown")[1].split("```")[0]
    questions = status.parse(f"## ❓\n{example}", ["Mei"]).questions
    assert all(question.check and question.expect and question.suggest for question in questions)
    assert [[option.recommended for option in question.options] for question in questions] == [[], [True, False]]
