import re
import signal
import socket

from facespan.client import Client
from testkit.shell import Shell, read_until


def test_commands_find_the_server_and_its_key_stays_out_of_logs(tmp_path):
    facespan = Shell(tmp_path)
    with facespan.start("serve", "--port", 0) as server:
        try:
            announcement = server.stdout.readline() + server.stdout.readline()
            assert facespan.json("gallery", "list")[0]["gallery"] == "default"
        finally:
            server.send_signal(signal.SIGINT)
        log = announcement + "".join(server.communicate())
    key_file = tmp_path / "data" / "admin.key"
    assert server.returncode == 0
    assert str(key_file) in announcement
    assert key_file.read_text().strip() not in log
    assert "Traceback" not in log
    assert "No server is running" in facespan("gallery", "list", code=3).stderr


def test_a_terminal_gets_a_link_that_signs_in(tmp_path):
    with Shell(tmp_path).on_terminal("serve", "--port", 0) as (_, terminal):
        url, key = re.search(r"(\S+)/#key=(\S+)", read_until(terminal, b"\x1b[0m")).groups()
        with Client(url, key) as client:
            assert client.keys() == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}" in Shell(tmp_path)("serve", "--port", port, code=5).stderr
