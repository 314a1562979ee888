"""schemathesis against the server's own OpenAPI document, which openapi.yaml is a copy of."""

import re
import subprocess
import sys
from pathlib import Path

from testkit.live import KEY
from testkit.vectors import person

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
# Random names would end at a 404, so most calls go to a gallery that fits the document's examples.
# Calls that erase keep their random names, or it would soon be gone.
CONFIG = """
[[operations]]
include-method = ["GET", "POST", "PATCH"]
include-path-regex = "gallery"
parameters = { "path.gallery" = "fuzzed" }

[[operations]]
include-path-regex = "verify$"
parameters = { "path.gallery" = "fuzzed", "path.subject" = "s0" }
"""


def fuzz(server, examples, phases, seed=0):
    """It changes and erases things at random, so give it a server of its own."""
    gallery, folder = server.client.gallery("fuzzed"), server.log.parent
    gallery.create(space="vectors", dimension=128)
    for number, name in enumerate(["Ada", "s0", "s1"]):
        gallery.enroll(name, person(number, dimension=128))
    (folder / "schemathesis.toml").write_text(CONFIG)
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
        *("--exclude-path-regex", "/events$"),  # That answer never ends.
        *("--header", f"Authorization: Bearer {KEY}", "--checks", CHECKS, "--phases", phases),
        *("--max-examples", str(examples), "--seed", str(seed), "--request-timeout", "300"),
        *("--suppress-health-check", "all", "--warnings", "off", "--no-color"),
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-20_000:] + run.stderr
    assert "unexpected error" not in server.log.read_text()
    return {"cases": int(re.findall(r"(\d+) generated", run.stdout)[-1])}
