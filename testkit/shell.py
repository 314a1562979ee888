"""Run the command as a user does."""

import json
import os
import pty
import subprocess
import sys
from contextlib import contextmanager
from subprocess import PIPE

from facespan import synthetic
from testkit.live import environment

COMMAND = [sys.executable, "-m", "facespan"]


class Shell:
    """Keywords are settings."""

    def __init__(self, folder, **settings):
        self.folder, self.command = folder, COMMAND
        self.temporary = folder / "temporary"
        self.temporary.mkdir(exist_ok=True)
        self.env = environment(**{"data": folder / "data", **settings})
        self.env |= {"TMPDIR": str(self.temporary), "TERM": "xterm"}

    def start(self, *words, **streams):
        streams = {"stdin": subprocess.DEVNULL, "stdout": PIPE, "stderr": PIPE} | streams
        command = [*self.command, *map(str, words)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, text=True, **streams)

    def __call__(self, *words, code=0, **streams):
        with self.start(*words, **streams) as process:
            out, err = process.communicate()
        assert "Traceback" not in err
        assert process.returncode == code, out + err
        return subprocess.CompletedProcess(words, code, out, err)

    def json(self, *words, code=0):
        return json.loads(self(*words, "--json", code=code).stdout)

    @contextmanager
    def on_terminal(self, *words):
        """Yields the process, and the terminal to read from and type on."""
        ours, its = pty.openpty()
        with (
            self.start(*words, stdin=its, stdout=its, stderr=its) as process,
            os.fdopen(ours, "r+b", buffering=0) as terminal,
        ):
            os.close(its)
            try:
                yield process, terminal
            finally:
                process.kill()


def read_until(terminal, ending):
    seen = b""
    while ending not in seen:
        seen += terminal.read(4096)
    return seen.decode(errors="replace")


def write_person(folder, person, count=4, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    for number, photo in enumerate(synthetic.photos(person, count, seed)):
        (folder / f"{number}.png").write_bytes(photo)
    return folder
