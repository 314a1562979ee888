"""What a server's process spends. Linux only."""

import re
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

MB = 10**6


def megabytes(server, kind="VmRSS"):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{kind}:\s*(\d+)", status)[0]) * 1024 / MB


@contextmanager
def spending(server):
    """Yields a dict that gets the block's time, and how far memory rose at its peak."""
    process, spent = psutil.Process(server.process.pid), {}
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # Forgets the earlier peak.
    memory, cpu, clock = megabytes(server), sum(process.cpu_times()[:2]), time.monotonic()
    yield spent
    spent["seconds"] = time.monotonic() - clock
    spent["cpu_seconds"] = sum(process.cpu_times()[:2]) - cpu
    spent["peak_rise_mb"] = megabytes(server, "VmHWM") - memory
