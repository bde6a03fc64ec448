# Failing tests in four languages, and an input that a program fails on.
for project in cart-python cart-java cart-csharp commands; do cp -R "$TESTS/reduce/projects/$project/." .; done
echo '{"name": "order", "items": [{"price": 1}, {"price": -1}]}' >crash.json
