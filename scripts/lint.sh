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

# The adapters for JUnit compile against it.
mvn --batch-mode --quiet --file scripts/lint-pom.xml -Dmdep.outputFile="$scratch/libraries" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath

# Each folder under a crate's java/ is one unit, and so are the files that lie beside them.
# A unit may use the classes of another, such as the workers' channel.
units=$(printf '%s:' harness/*/java/*/)
lint_java() {
    find "$@" -name '*.java' >"$scratch/sources"
    [ -s "$scratch/sources" ] || return 0
    echo "javac $1"
    javac -Xlint:all -Werror -encoding UTF-8 -implicit:none -sourcepath "${units%:}" \
        -cp "$(cat "$scratch/libraries")" -d "$(mktemp -d -p "$scratch")" "@$scratch/sources"
}
for root in harness/*/java; do
    [ -d "$root" ] || continue
    lint_java "$root" -maxdepth 1
    for unit in "$root"/*/; do
        if [ -d "$unit" ]; then lint_java "$unit"; fi
    done
done
for project in harness/cli/tests/*/projects/*-java; do
    lint_java "$project"
done
lint_java harness/cli/benches
fixtures=harness/cli/tests/equiv/fixtures
lint_java "$fixtures" -not -path '*/shop2/*'
lint_java "$fixtures/shop2"

mcs -warnaserror -warn:4 -out:"$scratch/RunTest.exe" harness/*/csharp/*.cs

tools=target/python-linters
if [ ! -x "$tools/bin/hypothesis" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet ruff==0.12.0 mypy==1.16.1 pytest==8.4.1 hypothesis==6.179.0
fi
"$tools/bin/ruff" format --check
"$tools/bin/ruff" check
"$tools/bin/mypy" --strict --cache-dir "$tools/cache" harness/*/python python/reprise python/examples
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir "$tools/cache" notebooks/*.py
MYPYPATH=python "$tools/bin/mypy" --strict --cache-dir "$tools/cache" harness/cli/benches/*/*.py

# Each page's script stands alone, so their names may not meet in one check.
for script in harness/*/src/page/*.js; do
    npx --yes oxlint@1.14.0 --deny-warnings -D correctness -D suspicious -D perf "$script"
    npx --yes --package typescript@5.9.2 tsc --allowJs --checkJs --noEmit --strict \
        --target es2022 --lib es2022,dom,dom.iterable "$script"
done

npx --yes oxlint@1.14.0 --deny-warnings -D correctness -D suspicious -D perf harness/testbed/node
packages=$(scripts/toolchains.sh)/node_modules
"$packages/.bin/tsc" --allowJs --checkJs --noEmit --strict --target es2022 --module nodenext \
    --skipLibCheck --baseUrl "$packages" --typeRoots "$packages/@types" --types node harness/testbed/node/*
