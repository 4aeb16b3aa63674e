"""Runs a command on a real pseudo-terminal."""

import os
import pty
import re
import select
import signal
import subprocess
import termios

from tests.rigs.world import HQBOT, until

_STYLES = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]|\r")


def _as_at_a_prompt():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run started in the background would pass on "ignore"


class Screen:
    def __init__(self, world, *arguments, cwd=None, columns=200, **env):
        self._master, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (40, columns))
        self._bytes, self._seen = b"", 0
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        env = world.env | {"TERM": "xterm"} | env
        self.process = subprocess.Popen(
            [HQBOT, *arguments], cwd=cwd or world.root, env=env, preexec_fn=_as_at_a_prompt, **streams
        )
        self._terminal = terminal  # kept open, so that the last output can still be read

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        os.close(self._master)
        os.close(self._terminal)

    @property
    def raw(self):
        while select.select([self._master], [], [], 0)[0]:
            self._bytes += os.read(self._master, 65536)
        return self._bytes.decode(errors="ignore")

    @property
    def text(self):
        return _STYLES.sub("", self.raw)

    def expect(self, pattern):
        """Wait for it to appear after whatever was last expected."""
        try:
            found = until(lambda: re.compile(pattern).search(self.text, self._seen), 60)
        except TimeoutError:
            raise TimeoutError(f"{pattern!r} is not on the screen:\n{self.text}") from None
        self._seen = found.end()
        return found

    def answer(self, prompt, line=""):
        self.expect(prompt)
        os.write(self._master, f"{line}\n".encode())

    def exit_code(self):
        until(lambda: self.raw and self.process.poll() is not None, 60)
        return self.process.returncode
