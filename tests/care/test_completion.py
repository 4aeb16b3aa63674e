import shlex
import subprocess
from pathlib import Path

from tests.rigs.world import HQBOT


def test_bash_completes_commands_options_choices_and_projects_once_completion_is_installed(world):
    world.project("shop")
    script = f"""
        hqbot --install-completion >/dev/null && source ~/.bashrc
        function=$(complete -p hqbot | sed 's/.*-F //; s/ .*//')
        for line in "hqbot "{{doc,"setup --p","service un","away of",{{say,pause,verify}}" sh"}}; do
            COMP_WORDS=($line); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $function {shlex.quote(HQBOT)}; echo "${{COMPREPLY[@]}}"
        done"""
    env = world.env | {"PATH": f"{Path(HQBOT).parent}:{world.env['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["doctor", "--pair", "uninstall", "off", "shop", "shop", "shop"], done.stderr
