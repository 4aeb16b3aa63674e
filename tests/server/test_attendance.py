import pytest

from hqbot.server.attendance import is_headless


@pytest.mark.parametrize(
    ("client", "env", "transcript", "expected"),
    [
        ("claude", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, "", True),
        ("claude", {"CLAUDE_CODE_SESSION_ATTENDED": "1"}, '{"entrypoint":"sdk-cli"}', False),
        ("claude", {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, "", True),
        ("claude", {}, '{"type":"queue"}\n{"entrypoint":"sdk-cli"}', True),
        ("claude", {}, '{"text":"\\"entrypoint\\":\\"sdk-cli\\"","entrypoint":"cli"}', False),
        ("codex", {}, '{"payload":{"originator":"codex_exec"}}', True),
        ("codex", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, '{"payload":{"originator":"codex-tui"}}', False),
        ("codex", {}, "", False),
    ],
)
def test_the_environment_tells_and_failing_that_the_transcript(tmp_path, client, env, transcript, expected):
    (tmp_path / "transcript").write_text(transcript)
    assert is_headless(client, env, str(tmp_path / "transcript")) is expected


def test_a_transcript_that_is_written_late_still_counts(tmp_path):
    path = tmp_path / "transcript"
    assert not is_headless("codex", {}, str(path))
    path.touch()
    assert not is_headless("codex", {}, str(path))
    path.write_text('{"originator":"codex_exec"}')
    assert is_headless("codex", {}, str(path))
