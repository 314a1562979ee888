"""openapi.yaml is generated: `make openapi` runs this file as a script to write it."""

from pathlib import Path

import yaml

from facespan.api.app import describe_app

FILE = Path(__file__).parents[2] / "openapi.yaml"


def test_the_committed_document_is_the_served_one(sqlite_client):
    served = sqlite_client.http.get("/openapi.json").json()
    assert yaml.safe_load(FILE.read_bytes()) == served, "run `make openapi`"


if __name__ == "__main__":
    options = {"sort_keys": False, "allow_unicode": True, "encoding": "utf-8", "width": 100}
    FILE.write_bytes(yaml.safe_dump(describe_app().openapi(), **options))
