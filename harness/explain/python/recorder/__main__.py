"""Records servers into subjects/logs: python3 -m recorder OUT SERVER..."""

import argparse
import platform
import random
import re
import shutil
import tempfile
from pathlib import Path

from . import glassfish, nginx, postgres, redis, tomcat
from .run import Run

SERVERS = {"tomcat": tomcat, "glassfish": glassfish, "redis": redis, "nginx": nginx, "postgres": postgres}
PASSING_RUNS = 12


def record(server: str, name: str, fault: str, downloads: Path, out: Path) -> None:
    """Makes one run, and keeps its log if the server worked exactly when it had no fault."""
    with tempfile.TemporaryDirectory(prefix="recording") as scratch:
        run = Run(Path(scratch), downloads, random.Random(f"{server} {name}"), fault)
        try:
            worked = SERVERS[server].exercise(run)
        finally:
            run.close()
        text = run.log.read_text(errors="replace")
    if worked == bool(fault):
        raise SystemExit(f"{text}\n{server} {name}: the server {'worked' if worked else 'failed'}")
    for private, neutral in [(scratch, f"/srv/{server}"), (str(downloads), "/opt"), (platform.release(), "6.1.0")]:
        text = text.replace(private, neutral)
    text = re.sub(rf"\b{re.escape(platform.node())}\b", "host", text)
    path = out / server / ("failing" if fault else "passing") / f"{name}.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    print(path, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("servers", nargs="+", choices=SERVERS)
    parser.add_argument("--only", nargs="+", help="the runs to record, such as 01 or port-in-use")
    parser.add_argument("--downloads", type=Path, default=Path(tempfile.gettempdir()) / "reprise-servers")
    args = parser.parse_args()
    args.downloads.mkdir(parents=True, exist_ok=True)
    for tool in ["mvn", "javac", "apt-get"]:
        if not shutil.which(tool):
            raise SystemExit(f"{tool} is missing; the recorder needs Debian, a JDK and Maven")
    for server in args.servers:
        runs = [(f"{number:02}", "") for number in range(1, PASSING_RUNS + 1)]
        for name, fault in runs + [(fault, fault) for fault in SERVERS[server].FAULTS]:
            if not args.only or name in args.only:
                record(server, name, fault, args.downloads.resolve(), args.out)


main()
