import json
from pathlib import Path

import pytest

from hqbot.gate.event import Verdict
from hqbot.server import dialects
from tests.rigs import payloads

SAMPLES = sorted(Path(payloads.__file__).parent.glob("*/*.json"))


def parse(client, sample, **fields):
    data = payloads.payload(client, sample, **fields)
    return dialects.parse(client, data["hook_event_name"], json.dumps(data).encode(), {})


def test_every_real_payload_of_a_registered_event_is_understood():
    registered = [path for path in SAMPLES if path.stem != "subagent_stop"]
    assert registered
    for path in registered:
        assert parse(path.parent.name, path.stem).session == json.loads(path.read_text())["session_id"]


def test_a_patch_names_every_file_that_it_touches():
    patch = "*** Begin Patch\n*** Update File: a b.py\n*** Move to: c.py\n+*** Add File: no\n*** Delete File: /d\n"
    event = parse("codex", "pre_tool_use_apply_patch_add", cwd="/p", tool_input={"command": patch})
    assert event.tool.paths == (Path("/p/a b.py"), Path("/p/c.py"), Path("/d"))


def test_half_a_surrogate_pair_is_replaced_and_a_whole_one_is_kept():
    assert parse("claude", "stop", last_assistant_message="\ud83d 🎉 \\ud83d").last_words == "? 🎉 \\ud83d"


@pytest.mark.parametrize("name", ["Stop", "Wake", "PreToolUse", "PermissionRequest", "SessionStart"])
def test_an_empty_verdict_prints_nothing(name):
    assert dialects.render(name, Verdict()) == dialects.Reply()


def test_a_refusal_beats_an_allow():
    reply = dialects.render("PermissionRequest", Verdict(refusal="No.", allows=True))
    assert json.loads(reply.out)["hookSpecificOutput"]["decision"] == {"behavior": "deny", "message": "No."}
