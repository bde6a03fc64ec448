"""Eclipse GlassFish, in its embedded form: start, deploy, serve and stop."""

import re
import zipfile

from . import fetch, shop
from .run import LOOPBACK, Run, stop

FAULTS = ["port-in-use", "missing-data-source", "bad-descriptor", "missing-class", "class-loading-hang"]


def exercise(run: Run) -> bool:
    jar = fetch.maven(run.downloads, "org.glassfish.main.extras:glassfish-embedded-all:7.0.25:jar")
    port = run.port(taken=run.fault == "port-in-use")
    with zipfile.ZipFile(jar) as archive:
        domain = archive.read("org/glassfish/embed/domain.xml").decode()
    domain = domain.replace("0.0.0.0", LOOPBACK)
    domain = domain.replace("<network-listener ", f'<network-listener address="{LOOPBACK}" ')
    # The message broker would listen on every address, whatever its host.
    domain = re.sub(r"<jms-service .*?</jms-service>", '<jms-service type="DISABLED"/>', domain, flags=re.DOTALL)
    (run.folder / "domain.xml").write_text(domain)
    wars = [
        run.folder / f"{name}.war" for name in run.chance.sample(["blog", "help", "wiki"], run.chance.randint(1, 2))
    ]
    for war in wars:
        shop.build_static(war)
    shop.build(run, run.folder / "shop.war")

    options = [*shop.java_options(run), f"-Djava.io.tmpdir={run.folder}"]
    server = run.start("java", *options, "-jar", jar, f"--port={port}", *wars, "shop.war")
    if not run.wait_for("GLASSFISH STARTED", server, 45):
        return False
    served = shop.visit(run, port, "/shop")
    return stop(server) and served
