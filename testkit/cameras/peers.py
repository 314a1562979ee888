"""What `watch` talks to, on loopback: a camera behind an RTSP server, a broker and a webhook."""

import getpass
import json
import os
import queue
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import av
import standardwebhooks
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from testkit.cameras import scenes
from testkit.live import free_port, wait_for

PASSWORD = "s3cret#@word"
WEBHOOK_SECRET = "whsec_" + "c2VjcmV0" * 4


def mediamtx_program():
    return shutil.which("mediamtx")


def mosquitto_program():
    return shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")


class Daemon:
    """A program that listens on one port, and can be killed and started again."""

    def __init__(self, port, *command):
        self.port, self._command = port, command

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self._command, **quiet)
        wait_for(self._listens)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def signal(self, number):
        self._process.send_signal(number)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def self_signed(folder, name="IPCamera"):
    """A certificate and its key, as a camera makes them: with no host in it, and no authority."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = f"openssl req -x509 -nodes -newkey ec -pkeyopt group:P-256 -subj /CN={name}".split()
    command += ["-addext", "basicConstraints=CA:FALSE", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def rtsp_server(folder, tls=None):
    """`tls` is a certificate and its key."""
    port = free_port()
    actions = [{"action": "publish"}, {"action": "read"}]
    config = {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
        "authInternalUsers": [{"user": "admin", "pass": PASSWORD, "permissions": actions}],
        "paths": {"door": {}},
    }
    if tls:
        config |= {"rtspEncryption": "strict", "rtspsAddress": config["rtspAddress"]}
        config |= {"rtspServerCert": str(tls[0]), "rtspServerKey": str(tls[1])}
    (folder / "mediamtx.yml").write_text(json.dumps(config))
    return Daemon(port, mediamtx_program(), folder / "mediamtx.yml")


def rtsp_url(server, *, with_password=False):
    user = f"admin:{quote(PASSWORD, safe='')}" if with_password else "admin"
    return f"rtsp://{user}@127.0.0.1:{server.port}/door"


def broker(folder, tls=None):
    port = free_port()
    lines = [f"user {getpass.getuser()}", f"listener {port} 127.0.0.1", "allow_anonymous true"]
    lines += [f"certfile {tls[0]}", f"keyfile {tls[1]}"] if tls else []
    (folder / "mosquitto.conf").write_text("\n".join([*lines, ""]))
    return Daemon(port, mosquitto_program(), "-c", folder / "mosquitto.conf")


class RtspCamera:
    """Publishes in real time what it is shown, and otherwise an empty scene."""

    def __init__(self, server):
        self.url, self._own_url = rtsp_url(server), rtsp_url(server, with_password=True)
        self._frames = queue.Queue()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()

    def show(self, *shots):
        """Returns when the last frame has been sent."""
        for frame in [frame for shot in shots for frame in shot]:
            self._frames.put(frame)
        wait_for(self._frames.empty)

    def _run(self):
        while not self._stopped.wait(0.1):
            with suppress(av.FFmpegError):
                options = {"rtsp_transport": "tcp"}
                with av.open(self._own_url, "w", "rtsp", container_options=options) as container:
                    self._publish(container)

    def _publish(self, container):
        stream, empty = scenes.h264_stream(container), next(scenes.shot(1))
        started, index = time.monotonic(), 0
        while not self._stopped.wait(started + index / scenes.RATE - time.monotonic()):
            frame = empty if self._frames.empty() else self._frames.get()
            scenes.encode(container, stream, frame, index)
            index += 1


class Receiver:
    """Keeps the events that it gets, each with the time of its arrival."""

    def __init__(self):
        self.events = []

    def add(self, event):
        self.events.append(event | {"arrived": time.monotonic()})

    def statuses(self, camera):
        states = [event["data"] for event in self.events if event["type"].startswith("camera.")]
        return [state["status"] for state in states if state["camera"] == camera]

    def subjects(self, kind):
        return [event["data"]["subject"] for event in self.events if event["type"] == kind]


class Subscriber(Receiver):
    def __init__(self, server):
        super().__init__()
        self.others = {}
        self.announces_itself = True
        """As Home Assistant does once it has subscribed."""
        self.connected = threading.Event()
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_connect = lambda client, *_: client.subscribe("#", qos=1)
        self._client.on_subscribe = lambda *_: self.connected.set()
        self._client.on_message = self._received
        # Far quicker than `watch`, so that it is back first when the broker restarts.
        self._client.reconnect_delay_set(0.01, 0.01)
        self._client.connect("127.0.0.1", server.port)

    def __enter__(self):
        self._client.loop_start()
        wait_for(self.connected.is_set)
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()
        self._client.reinitialise()

    def _received(self, client, _data, message):
        if message.topic.endswith(("/visit", "/camera")):
            self.add(json.loads(message.payload))
        else:
            self.others[message.topic] = message.payload.decode()
        if message.topic.endswith("/config") and self.announces_itself:
            client.publish("homeassistant/status", "online")


class WebServer:
    def __init__(self, handler, tls=None):
        quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), quiet)
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/path-token"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class WebhookReceiver(WebServer, Receiver):
    """It takes only events with a valid signature, after answering with each of `refusals`."""

    def __init__(self):
        self.refusals, self.refused = [], []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                event = standardwebhooks.Webhook(WEBHOOK_SECRET).verify(body, dict(self.headers))
                status, headers = receiver.refusals.pop(0) if receiver.refusals else (204, {})
                receiver.add(event) if status == 204 else receiver.refused.append(event)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()

        WebServer.__init__(self, Handler)
        Receiver.__init__(self)


class Site:
    """A camera, a broker and a webhook."""

    def __init__(self, stack, folder):
        self.rtsp = stack.enter_context(rtsp_server(folder))
        self.broker = stack.enter_context(broker(folder))
        self.camera = stack.enter_context(RtspCamera(self.rtsp))
        self.mqtt = stack.enter_context(Subscriber(self.broker))
        self.webhook = stack.enter_context(WebhookReceiver())
        broker_url = f"mqtt://127.0.0.1:{self.broker.port}"
        self.receivers = ["--webhook", self.webhook.url, "--mqtt", broker_url]
        self.words = [self.camera.url, "--camera", "front door", *self.receivers]

    def wait_until_ended(self, count):
        for receiver in (self.mqtt, self.webhook):
            wait_for(lambda receiver=receiver: len(receiver.subjects("visit.ended")) >= count)
