#!/bin/sh
# Stands first on the PATH under the compiler's names, so that any build makes gcov's data.
PATH=${PATH#*:}
exec "${0##*/}" "$@" --coverage -O0
