"""A test's handle on a client that is running or has run."""

import html
import json
import re
import subprocess
import time

# Relative to the run's folder, because a socket's path may be only about 100 bytes long.
TMUX = ["tmux", "-u", "-S", "tmux.sock", "-f", "/dev/null"]
_KEY_SECONDS = 0.7


class Run:
    """`folder` holds the logs. `env` is the client's environment, with its HOME and CODEX_HOME."""

    def __init__(self, process, folder, env):
        self._process, self.folder, self.env = process, folder, env

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.end()

    @property
    def running(self):
        return self._process.poll() is None

    @property
    def exit_code(self):
        """None unless the client has exited by itself."""
        code = self._read("exit_code")
        return int(code) if code else None

    @property
    def stdout(self):
        return self._read("stdout")

    @property
    def stderr(self):
        return self._read("stderr")

    @property
    def requests(self):
        """The model requests so far, side requests left out: each one's `body`, its `text` and the `step` it got."""
        logged = map(json.loads, self._read("requests.jsonl").split("\n")[:-1])
        return [entry | {"text": _text(entry["body"])} for entry in logged if "side" not in entry["step"]]

    def told(self):
        """All the text that the model has been sent. Each request repeats the conversation, its own words included."""
        return "\n".join(request["text"] for request in self.requests)

    def wait(self):
        self._process.wait()
        if self.exit_code is None:
            raise TimeoutError(f"the client hit its limit or never started\n{self._state()}")
        return self

    def wait_until(self, condition, timeout=60):
        """Return the condition's first true value. If none comes, end the run and fail."""
        deadline = time.monotonic() + timeout
        while True:
            last_chance = not self.running or time.monotonic() > deadline
            if value := condition():
                return value
            if last_chance:
                self.end()
                raise TimeoutError(f"the condition never held\n{self._state()}")
            time.sleep(0.1)

    def end(self):
        """Kill the client and all that it started."""
        self._process.kill()
        self._process.wait()

    def _read(self, name):
        return (self.folder / name).read_text(errors="replace")

    def _state(self):
        return f"logs: {self.folder}\nstdout:\n{self.stdout}\nstderr:\n{self.stderr}"


class Session(Run):
    """An interactive client in tmux. Its `stdout` is the screen as it was last read."""

    def screen(self):
        if shown := self._tmux("capture-pane", "-p", "-J", "-S", "-200", check=False).strip():
            (self.folder / "stdout").write_text(shown)
        return self.stdout

    def wait_for_screen(self, pattern, timeout=60):
        return self.wait_until(lambda: re.search(pattern, self.screen()), timeout)

    def type(self, text):
        self._tmux("send-keys", "-l", "--", text)

    def press(self, key):
        self._tmux("send-keys", key)

    def press_until(self, key, condition):
        """A dialog that has only just opened ignores keys, and an Enter soon after text is taken for a paste."""
        due = time.monotonic() + _KEY_SECONDS

        def has_worked():
            nonlocal due
            if not (value := condition()) and time.monotonic() > due:
                self._tmux("send-keys", key, check=False)  # the key before may have ended the session
                due = time.monotonic() + 2 * _KEY_SECONDS
            return value

        return self.wait_until(has_worked)

    def say(self, text):
        """Type into the idle client, and wait until the model has been asked or the client has left."""
        asked = len(self.requests)
        self.type(text)
        self.wait_for_screen(re.escape(text.split()[-1]))
        self.press_until("Enter", lambda: len(self.requests) > asked or self.exit_code is not None)

    def quit(self):
        """Leave as a person would, so that the SessionEnd hook runs."""
        self.say("/exit")
        return self.wait()

    def end(self):
        self.screen()
        super().end()

    def _tmux(self, *args, check=True):
        done = subprocess.run([*TMUX, *args], cwd=self.folder, env=self.env, capture_output=True, check=check)
        return done.stdout.decode()


def _text(value):
    if isinstance(value, dict):
        return _text(list(value.values()))
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if not isinstance(value, str):
        return ""
    return html.unescape(value) if value.startswith("<hook_prompt") else value  # Codex escapes a hook's words
