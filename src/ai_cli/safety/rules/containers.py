"""Containers and clusters."""

import re

from ai_cli.core.effects import Action, Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    LISTS,
    REPORTS,
    All,
    Has,
    Rule,
    Subcommands,
    changes,
    configures,
    destroys,
    fetches,
    interactive,
    overwrites,
    removes,
    reveals,
    sends,
    starts,
    writes_elsewhere,
    writes_under,
)

_containers = changes("containers")
_stops = Has(Kind.SIGNAL, "stops containers")
_inside = Has(Kind.STARTS, "runs a program in a container")
_volumes = destroys("volumes and the data in them")
_builds = Has(Kind.SCRIPT, "builds an image")
_asks_cluster = Has(Kind.NETWORK, "contacts the cluster")
_alters_cluster = Has(Kind.SEND, "changes the cluster")
_deletes_from_cluster = destroys("resources in the cluster")


def _inspect(call: Call) -> None:
    template = call.value("-f")
    if template and re.search(r"\bEnv\b", template):
        call.add(Kind.CREDENTIALS, "prints a container's variables, which may hold secrets")


def _get(call: Call) -> None:
    _asks_cluster(call)
    if any(re.match(r"(?i)(.*,)?secrets?\b", word) for word in call.operands) and call.has("-o"):
        reveals(call)


def _mounts(call: Call, value: str) -> None:
    if not re.search(r":ro\b|readonly", value):
        source = value.partition(":")[0]
        call.files.change(
            Action.OVERWRITE,
            call.files.under(source if "/" in source else values.NAME),
            reason="lets a container write files",
        )


def _renders(call: Call) -> None:
    if not call.operands or not call.operands[-1].startswith((".", "/")):
        fetches(call)


def _engine(call: Call) -> None:
    host = call.scope.lookup("DOCKER_HOST")
    if host and not host.startswith("unix:"):
        fetches(call)


_INSPECT = Rule(options="-f|--format=", does=_inspect)
_RUN = Rule(on={"-v|--volume= --mount=": _mounts}, does=_inside)
_REMOVE = Rule(on={"-v|--volumes": _volumes}, does=destroys("containers and the data in them"))
_SAVE = Rule(on={"-o|--output=": overwrites})
_COMPOSE = Rule(
    options="-f|--file= -p|--project-name= --profile= --env-file= --project-directory=",
    sub={
        "ps ls logs top images port version events stats": REPORTS,
        "config convert": Rule(on={"-o|--output=": overwrites}),
        "up start restart create pause unpause scale": Rule(
            options="-d|--detach --build --no-deps --wait",
            on={"-V|--renew-anon-volumes": _volumes, "--remove-orphans": removes("containers")},
            does=_containers,
        ),
        "stop kill": _stops,
        "down rm": Rule(on={"-v|--volumes": _volumes}, does=removes("containers")),
        "run exec": _inside,
        "build": _builds,
        "pull": All(fetches, changes("images")),
        "push": sends,
        "cp": writes_elsewhere,
    },
)
_CONTAINER: Subcommands = {
    "ps ls list": LISTS,
    "logs top stats port diff": REPORTS,
    "inspect": _INSPECT,
    "run create": _RUN,
    "exec attach": _inside,
    "start restart pause unpause rename update commit": _containers,
    "stop kill": _stops,
    "rm remove prune": _REMOVE,
    "cp": All(_containers, writes_elsewhere),
    "export save": _SAVE,
}
_IMAGE: Subcommands = {
    "images history": LISTS,
    "build": _builds,
    "pull": All(fetches, changes("images")),
    "push": sends,
    "tag load import": changes("images"),
    "rmi": removes("images"),
}
_QUERIES = "ls list inspect ps logs show"

_DOCKER = Rule(
    "docker",
    "-l|--log-level= -D|--debug",
    on={"-H|--host= -c|--context= --remote": fetches, "--config=": configures},
    does=_engine,
    sub={
        **_CONTAINER,
        **_IMAGE,
        "version info events help .": REPORTS,
        "container": Rule(sub=_CONTAINER),
        "image": Rule(
            sub={**_IMAGE, _QUERIES: LISTS, "rm prune": removes("images"), "save": _SAVE}
        ),
        "volume": Rule(
            sub={_QUERIES: LISTS, "create": changes("volumes"), "rm remove prune": _volumes}
        ),
        "network context node service stack plugin pod machine": Rule(
            sub={
                _QUERIES: LISTS,
                "rm remove prune": removes("container resources"),
                "*": configures,
            }
        ),
        "buildx builder": Rule(
            sub={"ls du version": REPORTS, "build bake": _builds, "prune rm": removes("caches")}
        ),
        "system": Rule(
            sub={
                "df info events": REPORTS,
                "prune reset": Rule(
                    on={"--volumes": _volumes}, does=destroys("unused containers and images")
                ),
            }
        ),
        "compose": _COMPOSE,
        "login logout": All(sends, configures),
        "search manifest": fetches,
    },
    about="--version --help -v",
    needs=(Need.SOCKETS,),
    safe=["docker logs -f web", "docker compose -f a.yml ps", "docker inspect $(docker ps -q)"],
    risky=["docker rm -f web", "docker -H ssh://a ps", "docker save a -o a.tar"],
)

RULES = [
    _DOCKER,
    # Having no daemon, podman opens its own store and enters namespaces even to list things.
    _DOCKER._replace(
        names="podman nerdctl",
        needs=(Need.SOCKETS, Need.PRIVILEGES, Need.OWN_FILES, Need.INTERFACES),
        safe=["podman ps"],
        risky=["podman volume prune"],
    ),
    _COMPOSE._replace(
        names="docker-compose podman-compose",
        needs=(Need.SOCKETS,),
        does=_engine,
        safe=["docker-compose logs web"],
        risky=["docker-compose down -v"],
    ),
    Rule(
        "kubectl oc",
        "-n|--namespace= --context= --cluster= --user= --kubeconfig= -o|--output= -l|--selector= "
        "-A|--all-namespaces -c|--container= -w|--watch -f|--filename= --sort-by= --tail= "
        "--field-selector= --show-labels --previous --since=",
        shares_options=True,
        sub={
            "config": Rule(
                sub={
                    "current-context get-contexts get-clusters get-users": REPORTS,
                    "view": Rule(on={"--raw --flatten": reveals}),
                    "*": configures,
                }
            ),
            "version": Rule(options="--short", unless="--client", does=_asks_cluster),
            "completion options help .": REPORTS,
            "get": _get,
            "describe logs top explain events api-resources api-versions cluster-info "
            "diff wait": _asks_cluster,
            "auth": Rule(sub={"can-i whoami": _asks_cluster}),
            "rollout": Rule(sub={"status history": _asks_cluster, "*": _alters_cluster}),
            "apply create patch label annotate scale set expose autoscale cordon "
            "uncordon taint": Rule(
                on={"--prune --force": _deletes_from_cluster}, does=_alters_cluster
            ),
            "delete drain replace": _deletes_from_cluster,
            "exec run debug attach edit": _inside,
            "cp": All(sends, writes_elsewhere),
            "port-forward proxy": Has(Kind.SEND, "opens a tunnel to the cluster"),
        },
        safe=["kubectl version --client", "kubectl config get-contexts"],
        risky=["kubectl get pods", "kubectl -n a delete pod b", "kubectl config view --raw"],
    ),
    Rule(
        "helm",
        "-n|--namespace= --kube-context=",
        shares_options=True,
        sub={
            "version env lint": REPORTS,
            "template": Rule(
                on={"--output-dir=": writes_under, "--post-renderer= --repo=": starts},
                does=_renders,
            ),
            "repo plugin": Rule(sub={"list ls": REPORTS, "*": All(fetches, configures)}),
            "list ls status history get search show": _asks_cluster,
            "install upgrade rollback": _alters_cluster,
            "uninstall delete del un": _deletes_from_cluster,
        },
        safe=["helm repo list"],
        risky=["helm uninstall web"],
    ),
    Rule(
        "minikube kind k3d colima limactl vagrant multipass virsh lxc incus",
        sub={
            "version": REPORTS,
            "delete destroy undefine": destroys("a machine or cluster and its data"),
            "ssh exec shell": _inside,
            "*": Has(Kind.SCRIPT, "manages machines or clusters"),
        },
        safe=["minikube version"],
        risky=["vagrant destroy -f"],
    ),
    Rule("k9s lazydocker lazygit tig gitk", does=interactive, risky=["k9s"]),
]
