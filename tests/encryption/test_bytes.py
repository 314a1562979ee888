"""What someone finds who has the database's files or its dump, but not the key."""

import base64
import json
import secrets
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import psycopg

from facespan.synthetic import photo
from testkit.drills.residue import on_disk
from testkit.keys import new_key
from testkit.live import KEY, Server
from testkit.shell import Shell
from tests.fixtures.make import MAPPER
from tests.fixtures.test_formats import assert_same, read

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "format-2"
# The columns of format 2 that hold a vector, a picture, a mapper, metadata or a file's name.
OLD_COLUMNS = {
    "subjects": ["basis", "metadata"],
    "samples": ["vector", "name"],
    "sample_faces": ["png"],
    "visits": ["basis", "candidates"],
    "visit_samples": ["vector", "jpeg"],
    "mappers": ["file", "settings"],
}
PIECE = 24


def sql(server):
    if url := server.env.get("FACESPAN_DATABASE_URL"):
        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(server.data / "facespan.db"))


def dump(server):
    if url := server.env.get("FACESPAN_DATABASE_URL"):
        return subprocess.check_output(["pg_dump", url])
    with sql(server) as database:
        return "\n".join(database.iterdump()).encode()


def files(server, with_log):
    """On Postgres, `with_log` adds the write-ahead log of the whole cluster."""
    if "FACESPAN_DATABASE_URL" not in server.env:
        return on_disk(server)
    with sql(server) as database:
        database.execute("CHECKPOINT")
        cluster, own = database.execute(
            "SELECT current_setting('data_directory'), oid FROM pg_database "
            "WHERE datname = current_database()"
        ).fetchone()
        (segment,) = database.execute("SELECT pg_walfile_name(pg_current_wal_lsn())").fetchone()
    log = sorted(each for each in Path(cluster, "pg_wal").glob("0*") if each.name <= segment)
    chosen = [*Path(cluster, "base", str(own)).iterdir(), *(log[-2:] if with_log else ())]
    return b"".join(path.read_bytes() for path in chosen)


def pieces(value):
    """From its start, middle and end, since a long value is spread over pages."""
    starts = {0, max(0, len(value) // 2 - PIECE), max(0, len(value) - PIECE)}
    # A short or even piece can turn up anywhere by chance.
    return {piece for start in starts if len(set(piece := value[start : start + PIECE])) > 8}


def found(traces, server, with_log=False):
    raw, text = files(server, with_log), dump(server).lower()
    return {each for each in traces if each in raw or each.hex().encode() in text}


def test_a_new_database_shows_nothing(tmp_path, database_url, models):
    """The subject's name is the control: the search does find what is not encrypted."""
    name, file, note, skipped = (secrets.token_hex(8) for _ in range(4))
    picture = Path(shutil.copy(FORMAT_2 / "detect.png", tmp_path / f"{file}.png"))
    server = Server(tmp_path, database_url=database_url, models=models, encryption_key=new_key())
    with server:
        gallery = server.client.gallery("faces").create(keep_faces=True, visit_retention_days=1)
        (sample,) = gallery.enroll(name, [picture], metadata={"note": note}).inputs
        visit = gallery.visits.post("door", [picture])
        cases = [(person, azimuth) for person in range(100, 106) for azimuth in (-30, 0, 30)]
        images = {
            f"{person}_{azimuth}.png": photo(person, (azimuth, 0)) for person, azimuth in cases
        }
        rows = [f"{person}_{azimuth}.png,{person},{azimuth}" for person, azimuth in cases]
        labels = "\n".join(["file,subject,azimuth", *rows, f"{skipped}.png,100,0"]).encode()
        mapper = server.client.mapper("own")
        mapper.train(images | {f"{skipped}.png": b"not a picture"}, labels, crop="aligned")
        assert mapper.wait().skipped_files[0].name == f"{skipped}.png"
        mapped = server.client.gallery("mapped").create(space="invariant", mapper="own")
        header = json.loads(b"".join(mapped.export()).splitlines()[0])

        (line,) = map(json.loads, b"".join(gallery.export()).splitlines()[1:2])
        values = [
            np.float32(line["vectors"]).tobytes(),
            gallery.face(name, sample.samples[0]),
            gallery.visits.face(visit.id),
            base64.urlsafe_b64decode(header["mapper"]),
        ]
        traces = {each.encode() for each in (name, file, note, skipped)}
        traces |= {value[len(value) // 2 :][:PIECE] for value in values}
        # Other tests of this cluster log the same picture's vector, unencrypted.
        assert found(traces, server) == {name.encode()}
        assert found({each.encode() for each in (name, file, note)}, server, True) == {
            name.encode()
        }
        assert gallery.identify([picture]).candidates[0].metadata == {"note": note}
        assert not server.client.encryption().info().plain_text
    assert server.env["FACESPAN_ENCRYPTION_KEY"] not in server.log.read_text()


def test_a_converted_database_of_format_2_shows_nothing(tmp_path, database_url, models):
    server = Server(tmp_path, database_url=database_url, models=models, encryption_key=new_key())
    if database_url:
        restore = ["psql", "-q", "-v", "ON_ERROR_STOP=1", database_url]
        subprocess.check_output(restore, input=read(FORMAT_2 / "postgres.sql.gz"))
    else:
        server.data.mkdir()
        (server.data / "facespan.db").write_bytes(read(FORMAT_2 / "sqlite.db.gz"))
    traces = set()
    with sql(server) as database:
        for table, columns in OLD_COLUMNS.items():
            for row in database.execute(f"SELECT {', '.join(columns)} FROM {table}"):
                for value in filter(None, row):
                    if not isinstance(value, str | bytes):
                        value = json.dumps(value, separators=(",", ":"))
                    traces |= pieces(value if isinstance(value, bytes) else value.encode())
    assert len(found(traces, server)) > 0.8 * len(traces) > 100

    with server:
        assert "still holds plain text" in server.log.read_text()
        info = Shell(tmp_path, url=server.url, key=KEY).json("encrypt")
        assert (info["status"], info["plain_text"]) == ("done", False)
        if database_url:
            with sql(server) as database:
                database.execute("VACUUM FULL")
        assert not found(traces, server)
        expected = json.loads((FORMAT_2 / "expected.json").read_text())
        for name in expected["galleries"]:
            assert_same(server.client.gallery(name), name, FORMAT_2, expected)
        assert server.client.gallery("embedding").visits.face(expected["visit"]["id"])
        assert server.client.mapper(MAPPER).info().status == "ready"
