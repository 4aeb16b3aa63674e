"""Draws docs/cards.svg and docs/cards.zh.svg from what the real bot sends to the fake Telegram: `make pictures`."""

import tempfile
import tomllib
from pathlib import Path

from tests.pictures import phones
from tests.rigs.world import World, status_text, until

HERE = Path(__file__).parent


def play(world, story):
    """The question, the answered card, the alert and the brief."""
    checks = ["quick unit true", "quick lint true"]
    api = world.project("demo-api", checks=checks, files={"STATUS.md": status_text(summary=story["api"])})
    frames = "quick frames grep -q good app.py || { sleep 1.2; echo 'FAILED test_rain: 41 fps, expected 60'; exit 1; }"
    weather = world.project("weather", checks=[frames])
    blog = world.project("blog", checks=checks)
    for project in (api, blog):
        world.hqbot("verify", cwd=project.path)
    world.start()

    api.ask(story["open"], story["answered"], summary=story["api"])
    question = world.message("demo-api#1")
    world.tap(world.message("demo-api#2"), 0)
    agent = api.agent()
    until(agent.prompt)
    answered = world.message("📬", "demo-api#2")
    agent.hook("session_end")

    agent = weather.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    agent.report(story["weather"])
    until(lambda: not agent.stop())
    agent.hook("session_end")
    alert = world.message("🚨")
    world.say("/brief")
    return [question, answered], [alert, world.message("demo-api#1", "blog")]


def main():
    for language, story in tomllib.loads((HERE / "story.toml").read_text()).items():
        with tempfile.TemporaryDirectory() as root:
            world = World(Path(root).resolve())
            world.env["HQBOT_LANGUAGE"] = language
            try:
                chats = play(world, story)
            finally:
                world.close()
        target = HERE.parents[1] / "docs" / story["file"]
        target.write_text(phones.draw(chats, story["caption"], language))
        print(target)


if __name__ == "__main__":
    main()
