import re
import subprocess
import sys
from pathlib import Path

from facespan.cli.demo.people import rendered
from testkit.live import KEY, environment


def test_the_example_runs_as_written(sqlite_server, tmp_path):
    page = (Path(__file__).parents[2] / "docs/reference/cli.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    rendered(tmp_path / "faces")
    env = environment(url=sqlite_server.url, key=KEY)
    output = subprocess.check_output([sys.executable, "-c", example], env=env, cwd=tmp_path)
    assert output.decode().strip() == example.rpartition("# ")[2].strip()
