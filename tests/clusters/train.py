"""Works for a moment. Files in its folder make it slow or stuck on the host that they name."""

import socket
import time
from pathlib import Path

host = socket.gethostname()


def is_told(what):
    return Path(f"{what}-{host}").exists()


Path(f"started-{host}").touch()
memory = b"x" * 50_000_000
until = 1.5 if is_told("slow") else 0.3
while time.process_time() < until:
    pass
if is_told("stuck"):
    time.sleep(300)
print("trained on", host)
