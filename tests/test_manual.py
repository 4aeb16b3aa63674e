"""What the manual and the sentences name must exist."""

import re
from pathlib import Path

import pytest

from hqbot import locales, settings
from hqbot.cli.app import command as cli
from hqbot.documents.config import GUARDS, Policy

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("protocol/**/*.md")])
SENTENCES = sorted(ROOT.glob("hqbot/locales/*.toml"))


def name_of(path):
    return str(path.relative_to(ROOT))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def is_understood(line):
    command = cli
    for word in line.split():
        if hasattr(command, "commands") and word.isalpha() and word.islower():
            command = command.commands.get(word)
            if command is None:
                return False
    options = {"--help", *(option for parameter in command.params for option in parameter.opts)}
    return options >= set(re.findall(r"--[a-z-]+", line))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_source_paths_lead_somewhere(page):
    text = page.read_text()
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", text)
    assert [link for link in links if not leads_somewhere(page, link)] == []
    modules = re.findall(r"`([\w/]+\.py)`", text) if page.parent.name == "docs" else []
    known = [f"/{name_of(path)}" for top in ("hqbot", "tests") for path in (ROOT / top).rglob("*.py")]
    assert [module for module in modules if not any(path.endswith(f"/{module}") for path in known)] == []


@pytest.mark.parametrize("file", PAGES + SENTENCES, ids=name_of)
def test_commands_options_and_variables_exist(file):
    text = file.read_text()
    scripts = "".join(re.findall(r"(?s)```sh\n(.*?)```", text))
    lines = re.findall(r"`hqbot ([^`]+)`", text) + re.findall(r"(?m)^hqbot ([^#\n]+)", scripts)
    assert [line for line in lines if not is_understood(line)] == []
    variables = {name.lower() for name in re.findall(r"HQBOT_([A-Z_]+)", text)}
    assert variables <= {"home", *settings.Settings.model_fields}


def test_every_command_setting_guard_and_shell_rule_is_documented():
    def missing(names, *pages):
        quoted = " ".join(re.findall(r"`[^`\n]+`", "".join((ROOT / "docs" / page).read_text() for page in pages)))
        return set(names) - set(re.findall(r"\w+", quoted))

    variables = [settings.PREFIX + field.upper() for field in settings.Settings.model_fields]
    rules = [key.removesuffix("_why") for key in locales.catalogue("shell") if key.endswith("_why")]
    assert not missing(cli.commands, "chat.md")
    assert not missing([*variables, *Policy.model_fields], "settings.md")
    assert not missing(GUARDS, "guards.md", "tasks.md")
    assert not missing(rules, "command-guard.md")
