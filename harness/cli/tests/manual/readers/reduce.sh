# Failing tests in five languages, a flaky one, and one that another breaks.
for project in cart-python cart-java cart-csharp commands flaky; do cp -R "$TESTS/reduce/projects/$project/." .; done
cp -R "$TESTS/reduce/projects/polluted" till
