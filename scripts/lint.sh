#!/bin/sh
# Checks the format of all code and lints it. Any warning fails.
set -eu
cd "$(dirname "$0")/.."

if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    echo "lint: installing clippy and rustfmt with rustup" >&2
    rustup component add clippy rustfmt
fi
cargo fmt --all --check
cargo clippy --release --locked --workspace --all-targets -- -D warnings

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each folder under a crate's java/ is one unit, and so are the files that lie beside them.
# A unit may use the classes of another, such as the workers' channel.
units=$(printf '%s:' harness/*/java/*/)
lint_java() {
    find "$@" -name '*.java' >"$scratch/sources"
    [ -s "$scratch/sources" ] || return 0
    echo "javac $1"
    javac -Xlint:all -Werror -encoding UTF-8 -implicit:none -sourcepath "${units%:}" \
        -d "$(mktemp -d -p "$scratch")" "@$scratch/sources"
}
for root in harness/*/java; do
    [ -d "$root" ] || continue
    lint_java "$root" -maxdepth 1
    for unit in "$root"/*/; do
        if [ -d "$unit" ]; then lint_java "$unit"; fi
    done
done
