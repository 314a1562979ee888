"""Postgres as operators really set it up."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from facespan.errors import Conflict, DatabaseUnavailable, Invalid
from facespan.schemas.keys import KeyInfo
from facespan.settings import Settings
from facespan.store import keys
from facespan.store.connecting import connect
from facespan.store.migrate import migrate
from testkit.live import Server, free_port, new_gallery, wait_for
from testkit.vectors import DIMENSION, person
from tests.conftest import require


def run(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


def stored_name(url, name="Zoë 李明"):
    """Migrate the database, then write a name to it and read that back."""
    key = KeyInfo(id="a", name=name, scopes=["match"], galleries=[name], created_at=0)
    with closing(connect(Settings(database_url=url))) as database:
        migrate(database)
        with database.write() as connection:
            keys.insert(connection, key, "digest")
            found = keys.find(connection, "digest")
    assert found.galleries == [found.name]
    return found.name


@contextmanager
def pgbouncer(postgres):
    """A pooler in transaction mode. Yields its port and the folder of its socket."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    require(program, "pgbouncer")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        port, config = free_port(), Path(folder, "pgbouncer.ini")
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=facespan\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nauth_type = any\n"
            f"unix_socket_dir = {folder}\npool_mode = transaction\ndefault_pool_size = 3\n"
        )
        if user:
            shutil.chown(folder, user)
        with subprocess.Popen([program, "-q", config], user=user) as process:
            try:
                wait_for(Path(folder, f".s.PGSQL.{port}").exists)
                yield port, folder
            finally:
                process.kill()


def test_requests_work_through_a_pooler_in_transaction_mode(tmp_path, postgres):
    with pgbouncer(postgres) as (port, _):
        url = postgres.new_database().replace(str(postgres.port), str(port), 1)
        with Server(tmp_path, database_url=url) as server, ThreadPoolExecutor(8) as pool:
            gallery = new_gallery(server.client, space="vectors", dimension=DIMENSION)

            def enroll_and_identify(number):
                gallery.enroll(str(number), person(number))
                return gallery.identify(person(number), max_angle=0.1).subject

            assert list(pool.map(enroll_and_identify, range(60))) == list(map(str, range(60)))


@pytest.mark.parametrize("form", ["{encoded}:{port}/{name}", "/{name}?host={folder}&port={port}"])
def test_a_url_may_name_a_socket_folder(postgres, form):
    name = postgres.new_database().rpartition("/")[2]
    with pgbouncer(postgres) as (port, folder):
        place = form.format(encoded=folder.replace("/", "%2F"), folder=folder, port=port, name=name)
        assert stored_name(f"postgresql://facespan@{place}") == "Zoë 李明"


def test_a_url_may_name_several_hosts(postgres):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        first = f"@127.0.0.1:{closed.getsockname()[1]},"
        assert stored_name(postgres.new_database().replace("@", first)) == "Zoë 李明"


def with_encoding(postgres, encoding):
    url = postgres.new_database()
    name = f"{url.rpartition('/')[2]}_other"
    run(url, f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    return f"{url}_other"


def test_a_sql_ascii_database_keeps_any_name(postgres):
    assert stored_name(with_encoding(postgres, "SQL_ASCII")) == "Zoë 李明"


def test_a_latin_1_database_refuses_only_what_it_cannot_store(postgres):
    url = with_encoding(postgres, "LATIN1")
    with pytest.raises(Invalid, match="encoding"):
        stored_name(url)
    assert stored_name(url, "Zoë") == "Zoë"


def test_a_role_that_may_not_create_tables_is_told_what_to_grant(postgres):
    url, role = postgres.new_database(), f"role{secrets.token_hex(4)}"
    run(url, f"CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with pytest.raises(DatabaseUnavailable, match="GRANT ALL ON SCHEMA public"):
        stored_name(url.replace("facespan@", f"{role}@"))
    run(url, f"GRANT ALL ON SCHEMA public TO {role}")
    assert stored_name(url.replace("facespan@", f"{role}@"), "Ada") == "Ada"


@pytest.mark.parametrize("table", ["alembic_version", "audit"])
def test_another_programs_table_is_named_and_a_schema_avoids_it(postgres, table):
    url = postgres.new_database()
    run(url, f"CREATE TABLE {table} AS SELECT '0001' AS version_num; CREATE SCHEMA faces")
    with pytest.raises(Conflict, match=f"another program's table '{table}'"):
        stored_name(url)
    assert stored_name(f"{url}?options=-csearch_path%3Dfaces", "Ada") == "Ada"


def test_the_kernel_is_told_to_give_up_on_a_silent_host_within_seconds(postgres):
    with (
        closing(connect(Settings(database_url=postgres.new_database()))) as database,
        database.read() as connection,
        socket.socket(fileno=os.dup(connection.connection.fileno())) as link,
    ):
        idle, interval, count = (
            link.getsockopt(socket.IPPROTO_TCP, option)
            for option in (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT)
        )
    assert idle + interval * count <= 10
