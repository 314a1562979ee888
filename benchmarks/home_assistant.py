"""`watch` with the real Home Assistant, across an outage of the broker.

`python -m benchmarks.home_assistant PYTHON`, where PYTHON is that of an environment of its own
with homeassistant, paho-mqtt and aiohasupervisor. It needs mediamtx and mosquitto.
"""

import json
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import heading, row
from testkit import cameras
from testkit.cameras import peers
from testkit.cameras.scenes import grid, live, shot
from testkit.cameras.watcher import household, shell, wait_for_connection, watching
from testkit.datasets import MODELS
from testkit.live import Server, wait_for

SCRIPT = Path(cameras.__file__).with_name("hass.py")


class HomeAssistant:
    def __init__(self, stack: ExitStack, python: str, folder: Path, port: int) -> None:
        command = [python, "-I", SCRIPT, folder, str(port)]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(process.kill)
        self._changes: list[dict] = []
        lines = map(json.loads, process.stdout)
        threading.Thread(target=lambda: [self._changes.append(each) for each in lines]).start()

    def history(self, entity: str) -> list[dict]:
        known = [each for each in self._changes if each["state"] not in ("unknown", "unavailable")]
        return [each for each in known if each["entity"] == entity]

    def state(self, entity: str) -> dict:
        return (self.history(entity) or [{"state": None}])[-1]

    def events(self) -> list[tuple[str, str]]:
        by_time = {each["state"]: each for each in self.history("event.front_door_visit")}
        return [(each["event_type"], each["visit"]) for each in by_time.values()]


def drill(stack: ExitStack, folder: Path, python: str) -> None:
    server = stack.enter_context(Server(folder / "server", models=MODELS))
    gallery, site = household(server.client), peers.Site(stack, folder)
    gallery.set_metadata("bob", {"department": "sales"})
    gallery.suspend("cy")
    site.mqtt.announces_itself = False
    home = HomeAssistant(stack, python, folder, site.broker.port)
    words = *site.words, "-g", gallery.name
    wait_for_connection(stack.enter_context(watching(shell(folder, server), *words))[1])
    wait_for(lambda: home.state("binary_sensor.front_door_camera")["state"] == "on")

    def settle(visits: int) -> None:
        wait_for(lambda: len(site.webhook.subjects("visit.ended")) >= visits)
        last = site.webhook.events[-1]
        wait_for(lambda: (last["type"], last["data"]["id"]) in home.events())

    heading("what happens", "Home Assistant has")
    ada, bob = live("0004", 2), grid("bbaf2n")
    site.camera.show(shot(1.5, ada), shot(1.5, ada, bob, start=1.5), shot(1.5, ada, start=3))
    settle(2)
    visitor = home.state("sensor.front_door_last_visitor")
    row("Ada comes, and Bob comes and goes before she does", "{state} {metadata}".format(**visitor))

    before = len(home.events()), len(site.webhook.events)
    site.broker.kill()
    site.camera.show(shot(1.5, grid("brbk7n")), shot(2.5), shot(1.5, live("0005", 2)), shot(2.5))
    site.broker.start()
    settle(4)
    counts = len(home.events()) - before[0], len(site.webhook.events) - before[1]
    row("The broker is away during two visits", "{} of {} events".format(*counts))
    row("The second is of a suspended person", home.state(visitor["entity"])["state"])

    site.rtsp.kill()
    wait_for(lambda: home.state("binary_sensor.front_door_camera")["state"] == "off")
    row("The camera dies", "the sensor Camera off")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        drill(stack, Path(name), sys.argv[1])
