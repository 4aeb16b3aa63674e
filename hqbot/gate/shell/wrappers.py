"""Programs that run another command, and the command each one runs."""

import re
from dataclasses import dataclass, replace

from hqbot.gate.shell import find
from hqbot.gate.shell.model import UNKNOWN, Command
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.paths import absolute

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL)
PYTHON = re.compile(r"(?:python|pypy)[\d.]*")
DOCKER_OPTIONS = "-H --host --context -f --file -p --project-name --profile --env-file --project-directory"
KUBE_OPTIONS = "-n --namespace --context --kube-context --kubeconfig --cluster --user --as -s --server"
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace"


@dataclass(frozen=True)
class Wrapper:
    valued: str = ""
    skips: int = 0  # Operands before the command, such as a host or a duration.
    remote: bool = False
    joins: bool = False  # The words are joined and read by a shell.
    script: str = ""  # Options whose value is read by a shell.
    chdir: str = ""
    inert: str = ""  # Options with which nothing runs.
    is_only_script: bool = False  # Its operands are no command, and its options may stand anywhere.
    needs_dashes: bool = False  # The command is what follows `--`.


_CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net --entrypoint "
    "--platform --mount -m --memory --cpus -l --label --index --link --add-host",
    skips=1,
    remote=True,
)
_PACKAGE = Wrapper("-p --package --from --with --python --spec --filter -w --workspace", script="-c --call")
_TABLE = {
    "sudo,doas,pkexec": Wrapper("-u -g -h -p -C -R -T -U --user --group", chdir="-D --chdir", inert="-l -v"),
    "su,runuser": Wrapper("-u -s -g", script="-c --command", is_only_script=True),
    "at,batch": Wrapper(is_only_script=True),
    "env": Wrapper("-u --unset", script="-S --split-string", chdir="-C --chdir"),
    "timeout,gtimeout": Wrapper("-s -k --signal --kill-after", skips=1),
    "nice,ionice": Wrapper("-n -c --adjustment"),
    "command": Wrapper(inert="-v -V"),
    "nohup,builtin,setsid,busybox,unbuffer,caffeinate,chronic,noglob,cross-env,xcrun": Wrapper(),
    "fakeroot,unshare,torsocks,proxychains,proxychains4,microk8s,k3s,git bisect run": Wrapper(),
    "nsenter,systemd-run": Wrapper("-t --target -p --property -u --unit"),
    "screen": Wrapper("-S"),
    "script,nix-shell,sg": Wrapper(script="-c --command --run", is_only_script=True),
    "git rebase": Wrapper(script="-x --exec", is_only_script=True),
    "mise exec,mise x,dotenvx run,infisical run,chamber exec,devbox run": Wrapper(needs_dashes=True),
    "exec,time,stdbuf,strace,dotenv,xvfb-run": Wrapper("-f -o -e -i"),
    "flock": Wrapper("-w -E", skips=1, script="-c --command"),
    "chroot,chrt,taskset,gosu,direnv exec,aws-vault exec": Wrapper(skips=1),
    "sshpass": Wrapper("-p -f"),
    "watch": Wrapper("-n --interval", joins=True),
    "eval": Wrapper(joins=True),
    "tmux new,tmux new-session,tmux new-window,tmux split-window": Wrapper("-s -n -t -c -x -y", joins=True),
    "tmux send-keys": Wrapper("-t", joins=True),
    "ssh": Wrapper("-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w", skips=1, remote=True, joins=True),
    "vagrant ssh,gcloud compute ssh,fly ssh console": Wrapper(
        remote=True, script="-c -C --command", is_only_script=True
    ),
    "npx,bunx,pnpx,uvx,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx,pipx run,uv tool run": _PACKAGE,
    "uv run": Wrapper("-p --python --with --extra --group --project --package --env-file", chdir="--directory"),
    "bundle exec,poetry run,pipenv run,pdm run,hatch run,rye run,pixi run,op run,doppler run,railway run": Wrapper(),
    "conda run,mamba run,micromamba run": Wrapper("-n --name -p --prefix"),
    "heroku run": Wrapper("-a --app", remote=True, joins=True),
    "docker exec,docker run,docker container exec,docker compose exec,docker compose run": _CONTAINER,
    "docker-compose exec,docker-compose run,podman exec,podman run": _CONTAINER,
    "kubectl exec,oc exec": Wrapper(f"{KUBE_OPTIONS} -c --container", skips=1, remote=True),
    "git submodule foreach": Wrapper(joins=True),
    "pnpm,yarn": Wrapper("--filter -F", chdir="-C --dir --cwd"),
}
_WRAPPERS = {tuple(name.split()): wrapper for spelled, wrapper in _TABLE.items() for name in spelled.split(",")}
_PREFIXES = {name[:length] for name in _WRAPPERS for length in range(1, len(name) + 1)}
_LEADING_OPTIONS = {"kubectl": KUBE_OPTIONS, "oc": KUBE_OPTIONS, "git": GIT_OPTIONS}
# `yarn prisma …` runs a package's program, whereas `yarn remove …` is yarn's own.
_PACKAGE_PROGRAMS = (
    "prisma rimraf sequelize sequelize-cli typeorm knex cdk serverless sls supabase wrangler drizzle-kit"
)


def unwrap(command: Command) -> list[Command]:
    """What the command runs in turn; empty if it is no wrapper. Scripts come back as `sh -c SCRIPT`."""
    program = command.program
    if program == "find":
        return [replace(command, argv=argv, stdin="") for argv in find.executed(command.args)]
    if program in ("xargs", "parallel"):
        return _with_input_as_arguments(command)
    if PYTHON.fullmatch(program):
        return _module(command)
    if program == "git" and (aliased := _git_alias(command)):
        return aliased
    if (program,) not in _PREFIXES:
        return []
    name: tuple[str, ...] = (program,)
    args = command.args
    while rest := parse(args, _LEADING_OPTIONS.get(program, DOCKER_OPTIONS), stop_at_operand=True).operands:
        if (*name, rest[0]) not in _PREFIXES:
            break
        name, args = (*name, rest[0]), rest[1:]
    inner = _inner(command, _WRAPPERS[name], args) if name in _WRAPPERS else None
    if not inner or (name in (("pnpm",), ("yarn",)) and inner.program not in names(_PACKAGE_PROGRAMS)):
        return []
    return [inner]


def _inner(command: Command, wrapper: Wrapper, args: list[str]) -> Command | None:
    valued = f"{wrapper.valued} {wrapper.script} {wrapper.chdir}"
    anywhere = wrapper.is_only_script and not (command.program == "runuser" and "--" in args)
    if wrapper.needs_dashes and "--" in args:
        args = args[args.index("--") :]
    elif command.program == "env" and args[:1] == ["-"]:
        args = args[1:]
    options = parse(args, valued, stop_at_operand=not anywhere)
    if wrapper.skips:
        later = parse(options.operands[wrapper.skips :], valued, stop_at_operand=True)
        options.given, options.operands = options.given + later.given, later.operands
    if options.has(f"{wrapper.inert} --help"):
        return None
    argv, environment = [] if anywhere else options.operands, dict(command.environment)
    while argv and (assignment := ASSIGNMENT.match(argv[0])) and not wrapper.joins:
        environment[assignment[1]], argv = assignment[3], argv[1:]
    if scripts := options.values(wrapper.script):
        argv = ["sh", "-c", " ".join(scripts + argv)]
    elif argv and wrapper.joins:
        argv = ["sh", "-c", " ".join(argv)]
    elif not argv and command.stdin and command.program in ("ssh", "su", "sudo", "at", "batch"):
        argv = ["sh"]
    if argv and wrapper is _PACKAGE:
        argv = [re.sub(r"(?<=.)@.*", "", argv[0]), *argv[1:]]
    cwd = UNKNOWN if wrapper.remote else absolute((options.values(wrapper.chdir) or ["."])[-1], command.cwd)
    return replace(command, argv=argv, cwd=cwd, environment=environment) if argv else None


def _git_alias(command: Command) -> list[Command]:
    """One that `-c` defines on this very line."""
    leading = parse(command.args, GIT_OPTIONS, stop_at_operand=True)
    verb, *args = leading.operands or [""]
    settings = dict(setting.partition("=")[::2] for setting in leading.values("-c"))
    meaning = settings.get(f"alias.{verb}", "")
    script = " ".join([meaning[1:] if meaning.startswith("!") else f"git {meaning}", *args])
    return [replace(command, argv=["sh", "-c", script])] if meaning else []


def _module(command: Command) -> list[Command]:
    args = [part for arg in command.args[:2] for part in re.split(r"(?<=^-m)(?=.)", arg)] + command.args[2:]
    options = parse(args, "-W -X -c", stop_at_operand=True)
    if not options.operands or options.has("-c") or not options.has("-m"):
        return []
    return [replace(command, argv=[options.operands[0].removesuffix(".__main__"), *options.operands[1:]])]


def _with_input_as_arguments(command: Command) -> list[Command]:
    valued = "-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter"
    options = parse(command.args, valued, stop_at_operand=True)
    argv, items = options.operands, command.stdin.split() or [UNKNOWN]
    if ":::" in argv:
        argv, items = argv[: argv.index(":::")], argv[argv.index(":::") + 1 :]
    if not argv:
        return []
    if command.program == "parallel" and len(argv) == 1 and " " in argv[0]:
        argv = ["sh", "-c", argv[0] if "{}" in argv[0] else argv[0] + " {}"]
    placeholder = next(filter(None, options.values("-I -J --replace")), "{}")
    if not any(placeholder in word for word in argv):
        return [replace(command, argv=argv + items, stdin="")]
    return [replace(command, argv=[word.replace(placeholder, item) for word in argv], stdin="") for item in items[:64]]
