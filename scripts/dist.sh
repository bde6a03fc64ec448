#!/bin/sh
# Packs the release binary, the manual and shell completions into dist/.
set -eu
cd "$(dirname "$0")/.."
binary=${CARGO_TARGET_DIR:-target}/release/reprise
name=reprise-$("$binary" --version | cut -d ' ' -f 2)-$(uname -m)-linux
rm -rf "dist/$name"
mkdir -p "dist/$name/bin" "dist/$name/completions"
strip -o "dist/$name/bin/reprise" "$binary"
cp -R README.md LICENSE docs notebooks python results "dist/$name"
for shell in bash fish zsh; do
    "$binary" completions "$shell" >"dist/$name/completions/reprise.$shell"
done
tar --owner=0 --group=0 --numeric-owner -C dist -czf "dist/$name.tar.gz" "$name"
rm -rf "dist/$name"
echo "dist/$name.tar.gz"
