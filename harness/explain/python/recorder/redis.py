"""Redis: load a snapshot, serve clients, save in the background, and save again on stopping."""

from __future__ import annotations

import signal
import socket
import subprocess
import time

from . import fetch
from .run import LOOPBACK, Run, stop, until

FAULTS = ["port-in-use", "truncated-snapshot", "wrong-snapshot-name", "saving-off", "append-only-on", "frozen"]


def ask(port: int, *commands: str) -> str:
    """The reply to the last command, or nothing."""
    try:
        with socket.create_connection((LOOPBACK, port), timeout=2) as connection:
            reply = b""
            for command in commands:
                connection.sendall(f"{command}\r\n".encode())
                reply = connection.recv(65536)
            return reply.decode()
    except OSError:
        return ""


def start(run: Run, port: int, *options: str, logged: bool = True) -> subprocess.Popen[bytes]:
    root = fetch.debian(run.downloads, "redis-server", "redis-tools", "liblzf1", "libjemalloc2")
    env = {"LD_LIBRARY_PATH": ":".join(str(folder) for folder in root.glob("usr/lib/*-linux-gnu"))}
    config = run.folder / "redis.conf"
    config.write_text("\n".join([f"bind {LOOPBACK}", f"port {port}", "loglevel verbose", *options]))
    return run.start(root / "usr/bin/redis-server", config, logged=logged, env=env)


def holds(run: Run, key: str, *commands: str) -> bool:
    """Whether a second server, which is not recorded, finds `key` in the snapshot after `commands`."""
    port = run.port()
    server = start(run, port, logged=False)
    until(lambda: "PONG" in ask(port, "PING"), 10)
    found = ":1" in ask(port, *commands, f"EXISTS {key}")
    return stop(server) and found


def exercise(run: Run) -> bool:
    holds(run, "stock", "SET stock 1", *(f"SET item:{i} {i}" for i in range(run.chance.randint(20, 200))))
    snapshot = run.folder / "dump.rdb"
    if run.fault == "truncated-snapshot":
        snapshot.write_bytes(snapshot.read_bytes()[:-60])
    options = {
        "wrong-snapshot-name": ["dbfilename dump.db"],
        "saving-off": ['save ""'],
        "append-only-on": ["appendonly yes"],
    }
    port = run.port(taken=run.fault == "port-in-use")
    server = start(run, port, *options.get(run.fault, []))
    if not run.wait_for("Ready to accept", server):
        return False
    loaded = ":1" in ask(port, "EXISTS stock")
    for client in range(run.chance.randint(3, 10)):
        ask(port, *(f"SET cart:{client}:{i} 1" for i in range(run.chance.randint(1, 20))))
        if run.chance.random() < 0.2:
            ask(port, "BGSAVE")
            time.sleep(0.3)
        time.sleep(run.chance.random() * 0.8)
    if run.fault == "frozen":
        server.send_signal(signal.SIGSTOP)
    if "OK" not in ask(port, "SET order 1"):
        return False
    return stop(server) and loaded and holds(run, "order")
