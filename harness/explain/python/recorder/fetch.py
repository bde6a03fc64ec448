"""Gets servers from Maven Central and Debian, unpacked and never installed, so that none starts by itself."""

import subprocess
from pathlib import Path


def maven(downloads: Path, coordinates: str) -> Path:
    """The file of GROUP:ARTIFACT:VERSION:TYPE."""
    _, artifact, version, kind = coordinates.split(":")
    path = downloads / f"{artifact}-{version}.{kind}"
    if not path.exists():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        command = ["mvn", "-q", "-B", goal, f"-Dartifact={coordinates}", f"-DoutputDirectory={downloads}"]
        subprocess.run(command, cwd=downloads, check=True)
    return path


def debian(downloads: Path, *packages: str) -> Path:
    """The root folder of the unpacked packages."""
    root = downloads / "debian"
    for package in packages:
        if not any(downloads.glob(f"{package}_*.deb")):
            subprocess.run(["apt-get", "download", "-qq", package], cwd=downloads, check=True)
        if not (root / "usr/share/doc" / package).exists():
            subprocess.run(["dpkg", "-x", str(max(downloads.glob(f"{package}_*.deb"))), str(root)], check=True)
    return root
