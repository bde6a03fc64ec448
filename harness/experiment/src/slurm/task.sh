#!/bin/sh
# The batch script. The command comes as arguments, so no path or name is ever read as shell code.
exec "$@"
