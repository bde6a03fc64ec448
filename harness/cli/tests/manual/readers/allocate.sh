# A Python project, and how its parts are used.
cp -R "$TESTS/allocate/projects/shop-python/." .
printf 'partition,count\ntests/test_total.py,9\ntests/test_label.py,1\n' >usage.csv
git init -q -b main
git add -A
git -c user.name=a -c user.email=a@b commit -qm start
