# Inputs, with the programs that judge them.
for project in one-line hang commands; do cp -R "$TESTS/reduce/projects/$project/." .; done
echo '{"name": "order", "items": [{"price": 1}, {"price": -1}]}' >crash.json
