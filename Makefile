# Everything uses the release profile, so the dependencies are built once.
REPRISE := target/release/reprise

.PHONY: run test bench lint build setup

# Find equivalent method sequences of java.util.Stack, into out/stack.
run: build
	$(REPRISE) run stack

test: setup
	cargo test --release --locked --workspace

bench: setup
	cargo bench --locked --workspace --bench '*'

lint: setup
	scripts/lint.sh

build: setup
	cargo build --release --locked

setup:
	@scripts/setup.sh
