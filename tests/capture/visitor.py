"""A person at the capture element, and what their camera films."""

import numpy as np

from testkit.sessions import people, pictures
from tests.console.tab import REFUSAL

# Chromium plays 30 pictures a second, so the head turns by 45 degrees a second.
PICTURES_PER_POSE = 10
SWEEP = [0, 0, *range(0, -60, -15), *range(-60, 60, 15), *range(60, 0, -15)]
RECORDER = """
window.seen = { events: [], streams: [] };
for (const type of ["facespan-end", "facespan-error"]) {
  addEventListener(type, ({ detail }) => seen.events.push([type, detail]));
}
const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
if (open) navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (window.cameraFault) throw new DOMException("", cameraFault);
  seen.streams.push(await open(wanted));
  return seen.streams.at(-1);
};
"""


class Film:
    """The file that Chromium plays in a loop, from its start, whenever a page opens the camera."""

    def __init__(self, path):
        self.path = path
        self.of_wall()

    def of_wall(self):
        """It grows brighter from left to right."""
        row = np.linspace(60, 250, pictures.WIDTH).astype(np.uint8)
        self._write([np.tile(row[:, None], (pictures.HEIGHT, 1, 3))])

    def of_turns(self, person, series):
        """To their left, to their right and back, whatever the session asks for."""
        poses = people.poses(person, series)
        self._write(pictures.filling(pictures.read(poses[pan])) for pan in SWEEP)

    def _write(self, poses):
        self.path.write_bytes(b"".join(people.jpeg(pose) * PICTURES_PER_POSE for pose in poses))


class Visitor:
    def __init__(self, page):
        self.page, self.faults = page, []
        self.message, self.advice = page.locator("[part=message]"), page.locator("[part=advice]")
        self.stage, self.button = page.locator("[part=stage]"), page.locator("[part=button]")
        self.frames = self.in_flight = self.most_in_flight = 0
        page.add_init_script(RECORDER)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._on_message)
        page.on("request", lambda request: self._count(request, +1))
        page.on("response", lambda response: self._count(response.request, -1))
        page.on("requestfailed", lambda request: self._count(request, -1))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def start(self, url):
        self.page.goto(url)
        self.press("Start")

    @property
    def events(self):
        return [tuple(event) for event in self.page.evaluate("seen.events")]

    @property
    def cameras(self):
        """For each time that the camera was opened, whether it is still on."""
        return self.page.evaluate("seen.streams.map((stream) => stream.active)")

    def fits(self):
        """Whether all of the page is in view."""
        return self.page.evaluate("""document.documentElement.scrollWidth <= innerWidth
            && document.documentElement.scrollHeight <= innerHeight""")

    def _count(self, request, change):
        if request.method == "POST" and request.url.endswith("/frames"):
            self.frames += change > 0
            self.in_flight += change
            self.most_in_flight = max(self.most_in_flight, self.in_flight)

    def _on_message(self, message):
        if message.type in ("error", "warning") and not message.text.startswith(REFUSAL):
            self.faults.append(message.text)
