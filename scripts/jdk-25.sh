#!/bin/sh
# Prints the folder of a JDK 25, for the tests. If the machine has none, it installs one.
set -eu
cd "$(dirname "$0")/.."
own=$PWD/target/jdk-25

find_jdk() {
    for home in "${JDK_25-}" /usr/lib/jvm/* "$own/lib/jvm"; do
        if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25' "$home/release"; then
            echo "$home"
            return 0
        fi
    done
    return 1
}

find_jdk && exit 0
echo "setup: installing JDK 25" >&2
if [ "$(id -u)" -eq 0 ]; then as_root=env; else as_root=sudo; fi
if apt-cache show openjdk-25-jdk-headless >/dev/null 2>&1; then
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends openjdk-25-jdk-headless >&2
elif conda=$(command -v micromamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$own" --override-channels --channel conda-forge 'openjdk=25' >&2
fi
find_jdk && exit 0
echo "setup: the tests need JDK 25 too; install one, and name its folder in JDK_25." >&2
exit 2
