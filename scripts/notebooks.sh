#!/bin/sh
# Runs every paper at the quick scale, and executes the notebooks on the results.
set -eu
cd "$(dirname "$0")/.."
reprise=$PWD/target/release/reprise
tools=$PWD/target/notebooks
if ! cmp -s notebooks/requirements.txt "$tools/requirements.txt"; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --requirement notebooks/requirements.txt
    cp notebooks/requirements.txt "$tools"
fi
# Nothing here needs other people's repositories.
export GIT_ALLOW_PROTOCOL=file
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$work" && "$reprise" reproduce --scale quick && "$reprise" init && "$reprise" run experiment.toml)
PATH=$tools/bin:$PATH REPRISE_OUT=$work/out jupyter-execute notebooks/*.ipynb

# While a validator and real results are at hand: the schema takes every config, and the results set.
"$reprise" schema >"$work/schema.json"
"$tools/bin/check-jsonschema" --schemafile "$work/schema.json" configs/*.toml "$work/experiment.toml"
printf 'name = "a"\ntechnique = "equiv"\nparams.search = "psychic"\n' >"$work/wrong.toml"
if "$tools/bin/check-jsonschema" --quiet --schemafile "$work/schema.json" "$work/wrong.toml"; then
    echo "the schema takes a wrong config" >&2
    exit 1
fi
rm -r "$work/out/scorecard"
scripts/sample-paper.sh "$work/paper.pdf" "$work"/out/*/
