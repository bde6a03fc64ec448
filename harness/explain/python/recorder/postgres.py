"""PostgreSQL: start, migrate, serve a few clients at a time, reload, take a checkpoint and stop."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import fetch
from .run import LOOPBACK, Run, stop

FAULTS = [
    "port-in-use",
    "missing-library",
    "host-not-allowed",
    "left-as-standby",
    "migration-skipped",
    "reload-not-sent",
    "checkpointer-killed",
    "checkpointer-frozen",
]
SETTINGS = """listen_addresses = '{address}'
port = {port}
unix_socket_directories = ''
log_connections = on
log_disconnections = on
log_statement = ddl
fsync = off
"""


def exercise(run: Run) -> bool:
    tools = fetch.debian(run.downloads, "postgresql-15", "postgresql-client-15") / "usr/lib/postgresql/15/bin"
    # It refuses to run as root.
    owner: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}
    if owner:
        shutil.chown(run.folder, "nobody")
    data = run.folder / "data"
    run.start(tools / "initdb", "--no-sync", "-U", "shop", "-A", "trust", data, logged=False, **owner).wait()
    port = run.port(taken=run.fault == "port-in-use")
    settings = SETTINGS.format(address=LOOPBACK, port=port)
    if run.fault == "missing-library":
        settings += "shared_preload_libraries = 'pg_stat_statement'\n"
    if run.fault == "host-not-allowed":
        (data / "pg_hba.conf").write_text("host all all ::1/128 trust\n")
    if run.fault == "left-as-standby":
        (data / "standby.signal").touch()
    (data / "postgresql.conf").write_text(settings)

    def ask(statement: str) -> str:
        psql = [str(tools / "psql"), "-XAt", "-h", LOOPBACK, "-p", str(port), "-U", "shop", "postgres"]
        try:
            return subprocess.run([*psql, "-c", statement], capture_output=True, text=True, timeout=10).stdout.strip()
        except subprocess.TimeoutExpired:
            return ""

    def serve() -> bool:
        orders = [f"INSERT INTO orders VALUES ({i})" for i in range(run.chance.randint(2, 7))]
        with ThreadPoolExecutor(2) as clients:
            return all(list(clients.map(ask, orders)))

    server = run.start(tools / "postgres", "-D", data, **owner)
    if not run.wait_for("ready to accept", server):
        return False
    ask("CREATE TABLE orders (id integer)")
    if run.fault != "migration-skipped":
        ask("CREATE INDEX by_id ON orders (id)")
    served = serve()
    (data / "postgresql.conf").write_text(settings + "work_mem = 8MB\n")
    if run.fault != "reload-not-sent":
        server.send_signal(signal.SIGHUP)
    time.sleep(0.3)
    served &= serve()
    state = ask("SELECT current_setting('work_mem'), count(*) FROM pg_indexes WHERE indexname = 'by_id'")
    checkpointer = ask("SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
    harm = {"checkpointer-killed": signal.SIGKILL, "checkpointer-frozen": signal.SIGSTOP}.get(run.fault)
    if harm:
        os.kill(int(checkpointer), harm)
    served &= bool(ask("CHECKPOINT"))
    time.sleep(0.5)
    stopped = stop(server, signal.SIGINT)
    if not stopped and harm == signal.SIGSTOP:
        # It leads a session of its own, so ending the server's group would leave it behind.
        server.send_signal(signal.SIGSTOP)
        for child in Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split():
            os.kill(int(child), signal.SIGKILL)
    return stopped and served and state == "8MB|1"
