"""What a server leaves in its data folder for clients on the same machine.

It is kept apart from the settings, whose library would add a sixth to the time of a command.
"""

import os
from pathlib import Path

ADMIN_KEY_FILE = "admin.key"
URL_FILE = "server.url"


def default_folder() -> Path:
    return Path.home() / ".facespan"


def client_folder() -> Path:
    """The data folder, as a client finds it."""
    return Path(os.environ.get("FACESPAN_DATA") or default_folder())
