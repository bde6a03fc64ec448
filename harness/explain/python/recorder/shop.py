"""Builds the web application for Tomcat and GlassFish, with a run's fault, and visits it."""

import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import fetch
from .run import Run, get

SOURCES = Path(__file__).parents[2] / "java/shop/shop"
DESCRIPTOR = """<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <context-param><param-name>warm-up</param-name><param-value>{warm_up}</param-value></context-param>
  <listener><listener-class>shop.Setup</listener-class></listener>
  <servlet>
    <servlet-name>stock</servlet-name><servlet-class>shop.Stock</servlet-class>
    <load-on-startup>{stock}</load-on-startup>
  </servlet>
  <servlet>
    <servlet-name>catalogue</servlet-name><servlet-class>shop.Catalogue</servlet-class>
    <load-on-startup>2</load-on-startup>
  </servlet>
  <servlet-mapping><servlet-name>{mapped}</servlet-name><url-pattern>/goods</url-pattern></servlet-mapping>
</web-app>
"""
PERSISTENCE = """<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="shop"><jta-data-source>jdbc/ShopDB</jta-data-source></persistence-unit>
</persistence>
"""


def java_options(run: Run) -> list[str]:
    return ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Xmx{run.chance.choice([256, 384, 512])}m"]


def build(run: Run, war: Path) -> None:
    classes = run.downloads / "shop-classes"
    if not classes.exists():
        api = fetch.maven(run.downloads, "jakarta.servlet:jakarta.servlet-api:6.0.0:jar")
        sources = [str(source) for source in SOURCES.glob("*.java")]
        subprocess.run(["javac", "--release", "17", "-cp", str(api), "-d", str(classes), *sources], check=True)
    descriptor = DESCRIPTOR.format(
        warm_up="parallel" if run.fault == "class-loading-hang" else "none",
        stock=3 if run.fault == "start-order" else 1,
        mapped="catalog" if run.fault == "bad-descriptor" else "catalogue",
    )
    with zipfile.ZipFile(war, "w") as archive:
        archive.writestr("WEB-INF/web.xml", descriptor)
        if run.fault == "missing-data-source":
            archive.writestr("WEB-INF/classes/META-INF/persistence.xml", PERSISTENCE)
        for path in sorted(classes.glob("shop/*.class")):
            if not (run.fault == "missing-class" and path.stem == "Taxes"):
                archive.write(path, f"WEB-INF/classes/shop/{path.name}")


def build_static(war: Path) -> None:
    with zipfile.ZipFile(war, "w") as archive:
        archive.writestr("index.html", f"<h1>{war.stem}</h1>")


def visit(run: Run, port: int, root: str) -> bool:
    """Whether some customers, a few at a time, all see the goods."""
    paths = []
    for _ in range(run.chance.randint(3, 9)):
        search = run.chance.choice(["", "", "", "&search=tea", "&search=coffee", "&search=cups", "&search=sugar"])
        paths.append(f"{root}/goods?customer={run.chance.randint(1, 9999)}{search}")
    with ThreadPoolExecutor(3) as customers:
        return all(list(customers.map(lambda path: "cocoa" in get(port, path), paths)))
