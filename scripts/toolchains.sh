#!/bin/sh
# Prints a folder with the toolchains that only the tests need, and installs them there if need be:
# `gradle` and `dotnet` in bin/, and Jest, Vitest and TypeScript in node_modules/.
set -eu
cd "$(dirname "$0")/.."
home=$PWD/target/toolchains
mkdir -p "$home/bin"
exec 9>"$home/lock"
flock 9

# The name of a program, where it lies in its environment, and what to ask conda-forge for.
provide() {
    program=$1 file=$2
    shift 2
    [ ! -x "$home/bin/$program" ] || return 0
    if ! found=$(command -v "$program"); then
        if ! conda=$(command -v micromamba || command -v conda); then
            echo "setup: the tests need $program; install it, or micromamba to get it from conda-forge." >&2
            exit 2
        fi
        echo "setup: installing $program from conda-forge" >&2
        "$conda" create --yes --quiet --prefix "$home/$program" --override-channels --channel conda-forge "$@" >&2
        found=$home/$program/$file
    fi
    ln -sf "$found" "$home/bin/$program"
}
provide gradle bin/gradle --no-deps gradle=9.3.1
provide dotnet lib/dotnet/dotnet dotnet-sdk=10

packages="jest@30.5.2 vitest@4.1.12 @vitest/coverage-v8@4.1.12 typescript@5.9.2 @types/node@20"
if [ "$(cat "$home/packages" 2>/dev/null)" != "$packages" ]; then
    echo "setup: installing $packages" >&2
    # The list is split into words on purpose.
    npm install --prefix "$home" --silent --ignore-scripts $packages >&2
    echo "$packages" >"$home/packages"
fi

[ -x "$(rustc --print target-libdir)/../bin/llvm-cov" ] || rustup component add llvm-tools >&2
echo "$home"
