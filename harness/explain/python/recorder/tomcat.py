"""Apache Tomcat: start, deploy, serve and stop. The log is its console, as in catalina.out."""

import shutil
import tarfile

from . import fetch, shop
from .run import LOOPBACK, Run, kill, stop

VERSION = "10.1.34"
FAULTS = [
    "port-in-use",
    "bad-descriptor",
    "missing-class",
    "class-loading-hang",
    "archive-misnamed",
    "start-order",
    "killed",
]
SERVER = """<Server port="-1">
  <Listener className="org.apache.catalina.startup.VersionLoggerListener"/>
  <Service name="Catalina">
    <Connector address="{address}" port="{port}"/>
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="webapps" startStopThreads="{threads}"/>
    </Engine>
  </Service>
</Server>
"""


def exercise(run: Run) -> bool:
    home = run.downloads / f"apache-tomcat-{VERSION}"
    if not home.exists():
        with tarfile.open(fetch.maven(run.downloads, f"org.apache.tomcat:tomcat:{VERSION}:tar.gz")) as archive:
            archive.extractall(run.downloads, filter="data")
    shutil.copytree(home / "conf", run.folder / "conf")
    for name in ["webapps", "logs", "temp"]:
        (run.folder / name).mkdir()
    port = run.port(taken=run.fault == "port-in-use")
    server_xml = SERVER.format(address=LOOPBACK, port=port, threads=run.chance.choice([1, 2, 3]))
    (run.folder / "conf/server.xml").write_text(server_xml)
    shop.build(run, run.folder / "webapps" / ("shop.war.new" if run.fault == "archive-misnamed" else "shop.war"))
    for name in run.chance.sample(["blog", "help", "news", "wiki"], run.chance.randint(0, 3)):
        shop.build_static(run.folder / f"webapps/{name}.war")

    env = {"CATALINA_BASE": str(run.folder), "CATALINA_OPTS": " ".join(shop.java_options(run))}
    server = run.start("sh", home / "bin/catalina.sh", "run", env=env)
    if not run.wait_for("Server startup in", server, 30):
        return False
    served = shop.visit(run, port, "/shop")
    if run.fault == "killed":
        kill(server)
    return stop(server) and served
