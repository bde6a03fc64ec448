#!/bin/sh
# Copies the scorecard's findings, its first table, between the README's two marks.
set -eu
cd "$(dirname "$0")/.."
page=$(awk '
    NR == FNR { if (/^\|/ && !ended) summary = summary $0 "\n"; else if (summary) ended = 1; next }
    /<!-- end of the scorecard -->/ { printf "\n%s\n", summary; inside = 0 }
    !inside
    /<!-- the scorecard -->/ { inside = 1 }
' results/README.md README.md)
printf '%s\n' "$page" >README.md
