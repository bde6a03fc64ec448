"""nginx with two workers: serve files, proxy, reload and stop. Errors and accesses share one log."""

import signal
import sys
import time

from . import fetch
from .run import LOOPBACK, Run, get, stop, until

FAULTS = ["port-in-use", "upstream-down", "bad-reload", "reload-not-sent", "wrong-root"]
CONFIG = """daemon off;
worker_processes 2;
pid nginx.pid;
error_log stderr notice;
events {{}}
http {{
  access_log console.log;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    listen {address}:{port};
    root {root};
    location /api/ {{ proxy_pass http://{address}:{upstream}/site/; }}
    location /release {{ return 200 "{release}"{end} }}
  }}
}}
"""
PAGES = ["index.html", "about.html", "style.css", "logo.svg"]


def exercise(run: Run) -> bool:
    program = fetch.debian(run.downloads, "nginx") / "usr/sbin/nginx"
    run.folder.chmod(0o755)
    (run.folder / "site").mkdir()
    for page in PAGES:
        (run.folder / "site" / page).write_text("x" * run.chance.randint(100, 5000))
    port, upstream = run.port(taken=run.fault == "port-in-use"), run.port()
    if run.fault != "upstream-down":
        run.start(sys.executable, "-m", "http.server", "--bind", LOOPBACK, upstream, logged=False)
        until(lambda: bool(get(upstream, "/")), 10)

    def configure(release: str, root: str = "site", end: str = ";") -> None:
        text = CONFIG.format(address=LOOPBACK, port=port, upstream=upstream, root=root, release=release, end=end)
        (run.folder / "nginx.conf").write_text(text)

    def browse() -> bool:
        paths = [run.chance.choice(["/", "/", "/api/"]) + run.chance.choice(PAGES) for _ in range(9)]
        return all([get(port, path) for path in ["/index.html", "/api/index.html", *paths[: run.chance.randint(0, 9)]]])

    configure("old")
    server = run.start(program, "-e", "stderr", "-p", run.folder, "-c", "nginx.conf")
    if not run.wait_for("start worker process ", server):
        return False
    time.sleep(0.2)
    served = browse()
    configure("new", "sites" if run.fault == "wrong-root" else "site", "" if run.fault == "bad-reload" else ";")
    if run.fault != "reload-not-sent":
        server.send_signal(signal.SIGHUP)
    time.sleep(1)
    served &= browse() & (get(port, "/release") == "new")
    return stop(server, signal.SIGQUIT) and served
