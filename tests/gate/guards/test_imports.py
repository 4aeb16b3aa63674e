import subprocess
import sys


def test_the_terminal_and_the_bot_start_without_the_parsers():
    script = "import sys, hqbot.cli.app, hqbot.daemon.main; print([name for name in sys.modules if 'sitter' in name])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
