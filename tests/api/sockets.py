"""Requests that httpx will not make: written by hand, sent in part, or never read."""

import http.client
import socket

from testkit.live import KEY


def start_request(server, line, body=b"", key=KEY, **headers):
    """A connection on which the head and `body` have been sent."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", server.port))
    fields = {"host": "test", "authorization": f"Bearer {key}", **headers}
    head = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    connection.sendall(f"{line} HTTP/1.1\r\n{head}\r\n".encode() + body)
    return connection


def read_answer(connection):
    with http.client.HTTPResponse(connection) as answer:
        answer.begin()
        return answer.status, answer.read()
