import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from tests.conftest import require
from tests.search.ray_nodes import loopback_only

CHECKS = Path(__file__).with_name("on_two_nodes.py")


def test_the_index_on_a_two_node_ray_cluster():
    require(find_spec("ray"), "the extra `ray`")
    command = [*loopback_only(), sys.executable, "-m", "pytest", "-x", "--durations=9", CHECKS]
    assert subprocess.run(command, check=False).returncode == 0
