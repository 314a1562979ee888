"""A browser tab with the console in it, used as a person would use it."""

import io
import re
from contextlib import contextmanager
from urllib.parse import quote

from PIL import ExifTags, Image
from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import KEY

SCENE = (480, 240)
FACE = (84, 96)
SUBJECT = re.compile(r"/subjects/[^/]+$")
REFUSAL = "Failed to load resource"  # What Chromium logs of any call that fails.


class Tab:
    """`faults` gathers the page's errors, and its requests to any other origin."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.faults = []
        self.expects_refusals = False
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._on_message)
        page.on("request", self._on_request)

    def open(self, *place, key=KEY):
        """Sign in by the link, then go to a place such as "galleries", "default", "enroll"."""
        self.page.goto(f"{self.url}/#key={key}")
        expect(self.page.locator("main h1")).to_be_visible()
        if place:
            self.go(*place)

    def go(self, *place):
        self.page.goto(f"{self.url}/#/{'/'.join(quote(part, safe='') for part in place)}")

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def confirm(self, name):
        self.dialog.get_by_role("button", name=name, exact=True).click()

    def confirm_after(self, name, *effects):
        """Press a dialog's button, read what the server says it would change, and go on."""
        self.confirm(name)
        for effect in effects:
            expect(self.effects).to_contain_text(effect)
        self.confirm("Confirm")

    def unfold(self, title="Options"):
        self.page.locator("summary", has_text=title).click()

    def choose(self, pictures, picker=0, kind="image/png"):
        files = [
            {"name": f"{number}.{kind.partition('/')[2]}", "mimeType": kind, "buffer": picture}
            for number, picture in enumerate(pictures)
        ]
        self.page.locator("input[type=file]").nth(picker).set_input_files(files)

    @contextmanager
    def holding(self, method, pattern):
        """Delay the next such request, which the caller must cause, until the block ends."""
        held = []

        def hold(route):
            held.append(route) if route.request.method == method else route.fallback()

        self.page.route(pattern, hold)
        yield
        while not held:
            self.page.wait_for_timeout(10)
        with self.page.expect_response(pattern):
            held[0].continue_()
        self.page.unroute(pattern)

    def drop(self, *paths):
        """Drag files or folders in from outside, which only Chromium's own protocol can do."""
        zone = self.page.locator(".drop-zone")
        expect(zone).to_be_visible()
        box = zone.bounding_box()
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for step in ("dragEnter", "dragOver", "drop"):
            event = {"type": step, "x": box["x"] + 10, "y": box["y"] + 10, "data": data}
            session.send("Input.dispatchDragEvent", event)

    @property
    def alert(self):
        return self.page.get_by_role("alert")

    @property
    def statuses(self):
        return self.page.locator(".tile .badge")

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def effects(self):
        return self.dialog.locator(".effects")

    @property
    def tiles(self):
        return self.page.locator(".tile")

    @property
    def tabs(self):
        return self.page.locator(".tabs a")

    @property
    def toast(self):
        return self.page.locator(".toast")

    @property
    def verdict(self):
        return self.page.locator(".verdict")

    @property
    def named(self):
        return self.page.locator(".verdict h2")

    def fits(self):
        """Whether the page can be read without scrolling sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def _on_message(self, message):
        is_expected = self.expects_refusals and message.text.startswith(REFUSAL)
        # Enroll looks a name up first, which fails for every new person.
        is_expected |= "404" in message.text and bool(SUBJECT.search(message.location["url"]))
        if message.type in ("error", "warning") and not is_expected:
            self.faults.append(message.text)

    def _on_request(self, request):
        if not request.url.startswith((f"{self.url}/", f"blob:{self.url}/", "data:")):
            self.faults.append(f"A request to {request.url}")


def scene(corners, light=(0, 0), orientation=1):
    """A JPEG of rendered people, each at its corner, which orientation 6 stores sideways."""
    picture = Image.new("L", SCENE, 25)
    for person, corner in corners.items():
        picture.paste(Image.fromarray(synthetic.render(person, light, size=FACE)), corner)
    if orientation == 6:
        picture = picture.transpose(Image.Transpose.ROTATE_90)
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    picture.convert("RGB").save(file, "JPEG", quality=95, exif=exif)
    return file.getvalue()


def expect_drawn(images, count):
    expect(images).to_have_count(count)
    for image in images.all():
        expect(image).not_to_have_js_property("naturalWidth", 0)
