# Small whole numbers, so that many tie. Some trials fail, and some print NaN.
draw=$(($3 / 7 * ($1 + 3) * ($2 + 11) % 101))
[ $((draw % 13)) = 1 ] && exit 1
# This rival mostly fails on its largest setting, so that too few pairs are left.
[ "$1$2" = 23 ] && [ $((draw % 3)) != 0 ] && exit 1
cost=$(($3 % 20 + draw % 9 + $1 + $2))
[ $((draw % 17)) = 9 ] && cost=NaN
echo "{\"cost\": $cost}"
