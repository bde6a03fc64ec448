#!/bin/sh
# Runs the experiment again into rerun/, and compares it with results/. Arguments go to `reprise run`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
export REPRISE_CACHE="$here/cache"
status=0
"$here/bin/reprise" run "$here/$(cat "$here/config-path")" --out "$here/rerun" "$@" || status=$?
# Failed trials are a result too.
if [ "$status" -le 1 ]; then "$here/bin/reprise" compare "$here/results" "$here/rerun"; fi
exit "$status"
