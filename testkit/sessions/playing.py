"""A whole session over HTTP, with a simulated camera."""

from facespan.client import Client, Gallery
from facespan.schemas.sessions import Purpose
from testkit.sessions.browser import Browser
from testkit.sessions.people import Camera


def play(
    client: Client,
    gallery: Gallery,
    subject: str,
    camera: Camera,
    purpose: Purpose = "verify",
    calls: int = 60,
) -> tuple[str, int]:
    """The cause or else the status, which is `open` if the calls ran out, and the frames sent."""
    session = gallery.sessions.open(subject, purpose)
    browser, step, sent = Browser(client, session.token), "front", 0
    while step and calls:
        frames = camera(step)
        step = browser.send(*frames).raise_for_status().json()["step"]
        sent, calls = sent + len(frames), calls - 1
    result = gallery.sessions.get(session.id)
    return result.cause or result.status, sent
