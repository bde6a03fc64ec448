# Failing tests in six languages, a flaky one, and one that another breaks.
for project in cart-python cart-java cart-csharp commands flaky; do cp -R "$TESTS/reduce/projects/$project/." .; done
cp -R "$TESTS/reduce/projects/polluted" till
typed=$TESTS/toolchains/projects/node/packages/typed
cp "$typed/cart.ts" src
sed 's/sums $price/adds up/' "$typed/cart.test.ts" >src/cart.test.ts
echo '{ "devDependencies": { "vitest": "*" } }' >package.json
mkdir node_modules
ln -s "$("$REPOSITORY/scripts/toolchains.sh")/node_modules/vitest" node_modules
