[ "$1$2" = 2b ] && echo 'no luck' >&2 && exit 1
echo "{\"sum\": $(($1 + $3 % 100)), \"steps\": [{\"step\": $1}]}"
