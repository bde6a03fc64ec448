#!/bin/sh
# Installs what building and running Reprise need and this machine lacks. With `papers` it adds what
# the papers' experiments need, and with `test` also what the tests do.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_jdk_17() {
    major=$(javac -version 2>&1 | sed -n 's/^javac \([0-9][0-9]*\).*/\1/p')
    has java && [ "${major:-0}" -ge 17 ]
}

if ! has cargo; then
    echo "setup: Rust is missing; install it with rustup." >&2
    exit 2
fi

missing=
has cc || missing="$missing gcc libc6-dev"
has_jdk_17 || missing="$missing default-jdk-headless"
has git || missing="$missing git"
python3 -c 'import ensurepip, pip' 2>/dev/null || missing="$missing python3-pip python3-venv"
# A Python that Debian does not manage cannot see Debian's pytest.
python3 -c 'import pytest' 2>/dev/null || python3 -m pip install --quiet pytest 2>/dev/null ||
    missing="$missing python3-pytest"
has mvn || missing="$missing maven"
if [ -n "${1-}" ]; then
    has mcs || missing="$missing mono-devel"
    has nunit-console || missing="$missing nunit-console libnunit-cil-dev"
fi
if [ "${1-}" = test ]; then
    has slurmctld || [ -x /usr/sbin/slurmctld ] || missing="$missing slurmctld slurmd slurm-client munge"
    has slurmdbd || [ -x /usr/sbin/slurmdbd ] || missing="$missing slurmdbd"
    has mariadb-install-db || missing="$missing mariadb-server-core"
    has my_print_defaults || missing="$missing mariadb-client-core"
    kpsewhich booktabs.sty >/dev/null 2>&1 || missing="$missing texlive-latex-base texlive-latex-recommended"
    has pdftotext || missing="$missing poppler-utils"
    has chromium || missing="$missing chromium"
    has firefox-esr || missing="$missing firefox-esr"
    has c++ || missing="$missing g++"
    has node || missing="$missing nodejs"
    has npx || missing="$missing npm"
    has go || missing="$missing golang-go"
fi
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ]; then as_root=env; else as_root=sudo; fi
if ! has apt-get || ! has "$as_root"; then
    echo "setup: please install these Debian packages, or their like:$missing" >&2
    exit 2
fi
echo "setup: installing with apt-get:$missing" >&2
$as_root apt-get update -qq
# The list is split into words on purpose.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

if ! has_jdk_17; then
    echo "setup: the javac on the PATH is older than 17; put a newer JDK first on the PATH." >&2
    exit 2
fi
