# Ends the children of a process that has gone, however it went.
# Each line of input lists its live process groups; the input ends when the process does.
# $1 names the environment variable that marks its descendants, wherever they have moved.
# $2, if given, is its scratch folder.
trap '' INT TERM HUP
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
# More than one round, because a descendant may fork while it is being looked for.
for round in 1 2 3 4 5 6 7 8; do
    marked=$(grep -lsz "^$1=" /proc/[0-9]*/environ | cut -d/ -f3)
    if [ -z "$marked" ] && [ "$round" -gt 1 ]; then break; fi
    for pid in $marked; do kill -s KILL "$pid"; done
done
if [ -d "${2-}" ]; then chmod -R u+rwx -- "$2"; rm -rf -- "$2"; fi
