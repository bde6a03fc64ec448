#!/bin/sh
# Installs Reprise in each of the three ways from a copy of the checkout, removes the copy, and then
# has each binary run a bundled experiment and the five direct commands in an empty folder.
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD
work=$(mktemp -d)
source=$work/reprise-install-check
trap 'rm -rf "$work"' EXIT

# The files as they are now, committed or not.
mkdir "$source"
git ls-files -z --cached --others --exclude-standard |
    tar --null --files-from=- --ignore-failed-read -cf - | tar -xf - -C "$source"
git -C "$source" init --quiet
git -C "$source" add --all --force
git -C "$source" -c user.name=check -c user.email=check@localhost commit --quiet --message=Check

# The dependencies are built once. A copy of the target folder keeps the checkout's own as it is.
mkdir "$work/target"
cp -a --reflink=auto target/release "$work/target/"
export CARGO_TARGET_DIR="$work/target"
# Our own crates are built twice more, so without optimisation.
mkdir "$source/.cargo"
for crate in harness/*/; do
    echo "profile.release.package.reprise-$(basename "$crate").opt-level = 0"
done >"$source/.cargo/config.toml"
(cd "$source" && make dist && cargo install --locked --path harness/cli --root "$work/path")
cargo install --config "$source/.cargo/config.toml" --locked --git "file://$source" --root "$work/git"
mkdir "$work/archive"
tar -xf "$source"/dist/reprise-*.tar.gz -C "$work/archive" --strip-components=1
# Cargo keeps a checkout of its own.
rm -rf "$source" "$work/target" "${CARGO_HOME:-$HOME/.cargo}"/git/*/reprise-install-check-*

for way in path git archive; do
    echo "check-install: $way"
    mkdir "$work/$way/empty"
    (
        cd "$work/$way/empty"
        export PATH="$work/$way/bin:$PATH" REPRISE_CACHE="$work/$way/cache"
        sh -eu "$checkout/scripts/try-commands.sh"
    )
done
