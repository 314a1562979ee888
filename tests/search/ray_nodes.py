"""A Ray cluster of several nodes that stays on loopback. It runs in a process of its own."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil


def loopback_only():
    """What to put before a command to give it a network of its own, with nothing but loopback.

    Where the system does not allow that, the settings of `RayNodes` have to do alone.
    """
    if not shutil.which("unshare"):
        return []
    rights = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    prefix = ["unshare", "--net", *rights, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    allowed = subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode == 0
    return prefix if allowed else []


def attempts_to_leave():
    """How often a process of this network wanted an address that it has no route to."""
    names, counts = map(str.split, Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(counts[names.index("OutNoRoutes")])


class RayNodes:
    """The servers that join the cluster need `self.env`."""

    def __init__(self):
        self._home = tempfile.TemporaryDirectory(prefix="ray")  # Short, as it holds sockets.
        # Without this file Ray asks the clouds' metadata addresses where it is running, even
        # with usage statistics and the dashboard off.
        Path(self._home.name, "ray_bootstrap_config.yaml").write_text("{}")
        self.env = {
            "HOME": self._home.name,
            "RAY_TMPDIR": self._home.name,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",  # Or Ray reports that its statistics are off.
            # On any system, this stops Ray from finding its address by a route to the internet.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            # Notice a lost node within seconds.
            "RAY_health_check_initial_delay_ms": "0",
            "RAY_health_check_period_ms": "500",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            env=os.environ | self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        kill(psutil.Process(self._process.pid))
        self._process.communicate()
        self._home.cleanup()

    def add(self):
        """Start a node with room for one shard, and return its process. The first is the head."""
        print(file=self._process.stdin, flush=True)
        self.address, pid = self._process.stdout.readline().split()
        return psutil.Process(int(pid))


def kill(node):
    """As if its machine lost power."""
    for process in [node, *node.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def shards_on(node):
    found = []
    for process in node.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "ray::ShardActor" in "".join(process.cmdline()):
                found.append(process)
    return found


def _add_a_node_for_each_line():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for _ in sys.stdin:
        node = cluster.add_node(
            node_ip_address="127.0.0.1",
            resources={"TPU": 0},  # Looking for a TPU can also ask a metadata address.
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
        )
        print(cluster.address, node.all_processes["raylet"][0].process.pid, flush=True)


if __name__ == "__main__":
    _add_a_node_for_each_line()
