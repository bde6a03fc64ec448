# A Python project, and how its parts are used.
cp -R "$TESTS/allocate/projects/shop-python/." .
printf 'partition,count\ntests/test_total.py,9\ntests/test_label.py,1\n' >usage.csv
