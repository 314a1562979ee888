"""`facespan watch` in a process of its own."""

import signal
import sys
import time
from contextlib import contextmanager

from testkit.cameras import scenes
from testkit.cameras.peers import PASSWORD, WEBHOOK_SECRET
from testkit.datasets import MODELS
from testkit.live import KEY, START_SECONDS, new_gallery, wait_for
from testkit.shell import Shell


def shell(folder, server, **settings):
    secrets = {"camera_password": PASSWORD, "webhook_secret": WEBHOOK_SECRET, "key": KEY}
    return Shell(folder, **{"url": server.url, "models": MODELS, **secrets, **settings})


@contextmanager
def watching(facespan, *words):
    """Yields the process and the file with all that it prints."""
    log = facespan.folder / "watch.log"
    with (
        log.open("w") as file,
        facespan.start("watch", *words, stdout=file, stderr=file) as process,
    ):
        try:
            wait_for(lambda: "Watching" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield process, log
            assert process.poll() is None, log.read_text()
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(START_SECONDS)
            finally:
                process.kill()
            print(log.read_text(), file=sys.stderr)
    assert "Traceback" not in log.read_text()


def wait_for_connection(log, times=1):
    wait_for(lambda: log.read_text().count("is connected") >= times)
    time.sleep(1)  # Until the next key frame.


def household(client):
    """Two people enrolled on another day than they visit, and two from a single frame."""
    gallery = new_gallery(client)
    for name, person in {"ada": "0004", "cy": "0005"}.items():
        gallery.enroll(name, scenes.jpegs(scenes.live(person, 1)))
    for name, speaker in {"bob": "bbaf2n", "di": "brbk7n"}.items():
        gallery.enroll(name, scenes.jpegs(scenes.grid(speaker), 1))
    return gallery
