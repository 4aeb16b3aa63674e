import json

from hqbot import hook, limits
from tests.rigs.payloads import payload


def test_a_probe_touches_nothing_and_a_bad_payload_passes_and_is_reported(world):
    project = world.project()
    world.start()

    def send(body):
        return hook.exchange(str(world.home), "/hook/claude/Stop", body)

    probe = payload("claude", "stop", session_id="hqbot-doctor", cwd=str(project.path))
    assert json.loads(send(json.dumps(probe).encode())[1]) == {"systemMessage": "hqbot"}
    assert "Claude Code" not in world.hqbot("status").stdout

    for body in (b"", b"[]", b'"hqbot-doctor"', b'{"cwd": "here"}', b" " * (limits.HOOK_PAYLOAD_BYTES + 1)):
        assert send(body) == (0, b"", b"")
    assert "16 MiB" in world.hqbot("status").stdout
