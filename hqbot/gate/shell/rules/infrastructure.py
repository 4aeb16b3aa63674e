"""Tearing down clusters, cloud resources, volumes and hosted repositories."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import Options, names, parse
from hqbot.gate.shell.wrappers import DOCKER_OPTIONS, KUBE_OPTIONS


@dataclass(frozen=True)
class Teardown:
    programs: str
    operands: str  # A pattern for the start of the operands, each followed by a space.
    needs: str = ""  # It only destroys with one of these options.
    valued: str = ""


_AWS_OPTIONS = "--profile --region --endpoint-url --output"
# Single records and settings, which everyday work deletes.
_AWS_SMALL = r"(object|item|message|message-batch|tags|parameter|alarms|log-stream|change-set|\S+-tagging) "
_TEARDOWNS = (
    Teardown("terraform tofu terragrunt", r"(run-all |run )?destroy(-all)? |state rm |workspace delete "),
    Teardown("pulumi", r"(destroy|down) |stack rm ", valued="-C --cwd -s --stack"),
    Teardown("cdk cdktf aws-cdk vagrant", r"destroy ", valued="--profile --app"),
    Teardown("serverless sls sst", r"remove ", valued="--stage"),
    Teardown("sam eksctl kops", r"delete "),
    Teardown("azd", r"down "),
    Teardown("eb", r"terminate "),
    Teardown("flux istioctl", r"uninstall "),
    Teardown("amplify copilot skaffold", r"(\S+ )?delete "),
    Teardown("aws-nuke cloud-nuke", r"(run|nuke|aws) "),
    Teardown("nomad", r"(job )?stop ", "-purge", "-purge"),
    Teardown("s3cmd mc", r"rb "),
    Teardown("s3cmd mc azcopy", r"(del|rm|remove) ", "-r --recursive"),
    Teardown("docker podman", r"(container )?rm \* ", "-f --force"),
    Teardown("kubeadm", r"reset "),
    Teardown("helm helmfile", r"(uninstall|delete|del|un|destroy) ", valued=KUBE_OPTIONS),
    Teardown("argocd", r"app delete "),
    Teardown("docker podman", r"volume (rm|remove|prune) |system reset |stack (rm|down) ", valued=DOCKER_OPTIONS),
    Teardown("docker podman", r"system prune |compose down ", "-v --volumes", DOCKER_OPTIONS),
    Teardown("docker-compose podman-compose", r"down ", "-v --volumes", DOCKER_OPTIONS),
    Teardown(
        "aws", rf"\S+ (delete-(?!{_AWS_SMALL})|terminate-|schedule-key-deletion|purge-queue)", valued=_AWS_OPTIONS
    ),
    Teardown("aws", r"s3 rb ", valued=_AWS_OPTIONS),
    Teardown("aws", r"s3 rm ", "--recursive", _AWS_OPTIONS),
    Teardown(
        "gcloud az doctl oci hcloud linode-cli openstack scw",
        r"(?!config |help )(\S+ ){1,4}(delete|delete-batch|destroy|purge) ",
    ),
    Teardown("doctl", r"(\S+ ){1,3}rm "),
    Teardown("gcloud", r"storage rm ", "-r -R --recursive"),
    Teardown("gsutil", r"rm ", "-r -R"),
    Teardown("gsutil", r"rb |rm .*\*\*"),
    Teardown("bq", r"rm "),
    Teardown("rclone", r"(purge|delete) "),
    Teardown("gh glab", r"(repo|release) delete ", valued="-R --repo"),
    Teardown("heroku", r"(apps:destroy|apps:delete|destroy|pg:reset|addons:destroy) "),
    Teardown("fly flyctl", r"((apps?|volumes?|vol|postgres|machines?) )?(destroy|delete) "),
    Teardown("vercel", r"(project )?(rm|remove) "),
    Teardown("netlify firebase", r"(sites:delete|database:remove|firestore:delete) "),
    Teardown("wrangler supabase turso railway", r"((d1|r2 bucket|kv namespace|projects|db) )?(delete|destroy) "),
    Teardown("npm", r"unpublish "),
)
_BY_PROGRAM = {
    program: [teardown for teardown in _TEARDOWNS if program in names(teardown.programs)]
    for each in _TEARDOWNS
    for program in names(each.programs)
}
# A controller or the next deployment makes these again.
_RECREATED_KINDS = names("po pod pods job jobs cm configmap configmaps rs replicaset hpa event events")


def check(command: Command, place: Place) -> Iterator[str]:
    if command.program not in _BY_PROGRAM and command.program not in ("kubectl", "oc"):
        return
    readings = (command.args, _without_leading_settings(command.args))
    if not _only_looks(command.args) and any(_tears_down(command.program, args) for args in readings):
        yield "teardown"


def _without_leading_settings(args: list[str]) -> list[str]:
    """No table knows every option that takes a value, so `--name value` before the verb is also read as one."""
    start = 0
    while start < len(args) and args[start].startswith("--"):
        start += 1 if "=" in args[start] or "".join(args[start + 1 : start + 2]).startswith("-") else 2
    return args[start:]


def _only_looks(args: list[str]) -> bool:
    preview = re.compile(r"--dry-?run(=(?!none|false).*)?|--preview-only|-h|-help|--generate-cli-skeleton")
    return args[-1:] == ["help"] or any(map(preview.fullmatch, args))


def _tears_down(program: str, args: list[str]) -> bool:
    if program in ("kubectl", "oc"):
        return _deletes_from_cluster(parse(args, f"{KUBE_OPTIONS} -l --selector -f --filename -k -o --grace-period"))
    if program in ("terraform", "tofu", "terragrunt") and "apply" in args and {"-destroy", "--destroy"} & set(args):
        return True
    if program == "gh" and "api" in args:
        options = parse(args, "-X --method -H")
        deletes = "DELETE" in map(str.upper, options.values("-X --method"))
        return deletes and any(
            re.fullmatch(r"/?(repos/[^/]+|orgs)/[^/]+(/git/refs/.+)?", path) for path in options.operands
        )
    if "prune" in args:
        # Elsewhere -f names a file; here it is --force.
        args = [arg for arg in args if not re.fullmatch(r"-[af]+", arg)]
    for teardown in _BY_PROGRAM[program]:
        options = parse(args, teardown.valued)
        operands = " ".join(options.operands) + " "
        if re.match(teardown.operands, operands) and (not teardown.needs or options.has(teardown.needs)):
            return True
    return False


def _deletes_from_cluster(options: Options) -> bool:
    if options.operands[:1] != ["delete"]:
        return False
    kinds = {kind.partition("/")[0] for operand in options.operands[1:2] for kind in operand.lower().split(",")}
    return options.has("--all -A --all-namespaces -f --filename -k") or not kinds <= _RECREATED_KINDS
