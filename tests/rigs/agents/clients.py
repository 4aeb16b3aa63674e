"""Sets each client up in its scratch home and gives the command that starts it."""

import json
import os
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).parents[3]
BINARIES = CHECKOUT / ".agents/node_modules/.bin"
KEY = "dummy-key"

CODEX_CONFIG = """\
model = "gpt-6-sol"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.{project}]
trust_level = "trusted"
"""


def claude(plan, url):
    quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
    os.environ.update(dict.fromkeys([*quiet, "DISABLE_ERROR_REPORTING"], "1"))
    os.environ.update(ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY=KEY)
    options = ["--debug-file", f"{plan['folder']}/debug.log", *plan["args"]]
    if not plan["tui"]:
        return [BINARIES / "claude", "-p", plan["prompt"], *options]
    first_start_answers = {
        "hasCompletedOnboarding": True,
        "theme": "dark",
        "customApiKeyResponses": {"approved": [KEY], "rejected": []},
        "projects": {plan["project"]: {"hasTrustDialogAccepted": True}},
    }
    Path(os.environ["CLAUDE_CONFIG_DIR"], ".claude.json").write_text(json.dumps(first_start_answers))
    # The usual mode, auto, needs the real service. A mode in `args` comes later and wins.
    return [BINARIES / "claude", "--permission-mode", "default", *options]


def codex(plan, url):
    os.environ["MOCK_API_KEY"] = KEY
    config = Path(os.environ["CODEX_HOME"], "config.toml")
    config.write_text(CODEX_CONFIG.format(url=url, project=json.dumps(plan["project"], ensure_ascii=False)))
    if plan["trust_hooks"]:
        config.write_text(config.read_text() + "".join(map(_reviewed, _codex_hooks(plan["project"]))))
    if plan["tui"]:
        return [BINARIES / "codex", *([] if plan["shared_server"] else ["--no-daemon"]), *plan["args"]]
    return [BINARIES / "codex", "exec", "--skip-git-repo-check", *plan["args"], plan["prompt"]]


def _reviewed(hook):
    return f'\n[hooks.state.{json.dumps(hook["key"], ensure_ascii=False)}]\ntrusted_hash = "{hook["currentHash"]}"\n'


def _codex_hooks(project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BINARIES / "codex", "app-server"], cwd=project, **pipes) as server:

        def send(**message):
            print(json.dumps(message), file=server.stdin, flush=True)

        def call(number, method, **params):
            send(id=number, method=method, params=params)
            return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == number)["result"]

        call(1, "initialize", clientInfo={"name": "hook-rig", "version": "0"})
        send(method="initialized")
        [listing] = call(2, "hooks/list", cwds=[project])["data"]
        server.terminate()
    if problems := listing["warnings"] + listing["errors"]:
        raise RuntimeError(f"Codex objects to the hooks: {problems}")
    return listing["hooks"]
