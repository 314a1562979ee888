"""Back up and restore a server's database, as the manual says."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from testkit.live import Server


def back_up(server: Server, file: Path) -> Path:
    if url := server.env.get("FACESPAN_DATABASE_URL"):
        _run("pg_dump", "-Fc", "-f", file, url)
    else:
        live, copy = map(sqlite3.connect, (server.data / "facespan.db", file))
        with closing(live), closing(copy):
            live.backup(copy)
    return file


def restore(server: Server, file: Path) -> None:
    """On Postgres the server runs on meanwhile. On SQLite it is started again."""
    if url := server.env.get("FACESPAN_DATABASE_URL"):
        load_dump(url, file)
        return
    server.stop()
    for each in server.data.glob("facespan.db*"):
        each.unlink()
    (server.data / "facespan.db").write_bytes(file.read_bytes())
    server.start()


def load_dump(url: str, file: Path) -> None:
    _run("pg_restore", "--clean", "--if-exists", "--single-transaction", "-d", url, file)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)
