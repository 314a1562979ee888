"""A name server on loopback that stands in for Docker's: any name has the replicas' addresses."""

import socket
import struct
import threading
from contextlib import contextmanager
from socketserver import UDPServer

ANSWER = 0x8180  # A response, with recursion and no error.
THE_QUESTIONS_NAME, TYPE_A, INTERNET = 0xC00C, 1, 1


@contextmanager
def name_server(addresses):
    """Yields its own address and port."""

    def answer(request, sender, _server):
        query, channel = request
        head = query[:2] + struct.pack("!5H", ANSWER, 1, len(addresses), 0, 0)
        record = struct.pack("!3HIH", THE_QUESTIONS_NAME, TYPE_A, INTERNET, 1, 4)
        records = b"".join(record + socket.inet_aton(address) for address in addresses)
        channel.sendto(head + query[12:] + records, sender)

    with UDPServer(("127.0.0.1", 0), answer) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,))
        thread.start()
        try:
            yield "{}:{}".format(*server.server_address)
        finally:
            server.shutdown()
            thread.join()
