# Everything uses the release profile, so the dependencies are built once.
REPRISE := $(or $(CARGO_TARGET_DIR),target)/release/reprise
SCALE := standard

.PHONY: run test reproduce bench lint notebooks dist check-install build setup setup-tests

# Find equivalent method sequences of java.util.Stack, into out/stack.
run: build
	$(REPRISE) run stack

# Those tests of `equiv` that depend on the JDK run a second time on JDK 25, which has no security manager.
test: setup-tests
	scripts/toolchains.sh
	cargo test --release --locked --workspace
	jdk=$$(scripts/jdk-25.sh) && PATH="$$jdk/bin:$$PATH" cargo test --release --locked --workspace --test equiv -- checks:: classes:: confinement:: oracles:: unruly::

# All five papers, into results/. DATA is a folder with the data that may not be bundled.
reproduce: build
	@scripts/setup.sh papers
	$(REPRISE) reproduce --scale $(SCALE) --results results $(if $(DATA),--data "$(DATA)")
	scripts/readme-summary.sh

# Into out/bench/. ONLY names some of them, and DATA is as above.
bench: setup-tests
	DATA="$(DATA)" cargo bench --locked --workspace --bench benchmarks -- $(ONLY)

lint: setup-tests
	scripts/lint.sh

notebooks: setup-tests build
	scripts/notebooks.sh

dist: build
	scripts/dist.sh

check-install: build
	scripts/check-install.sh

build: setup
	cargo build --release --locked

setup:
	@scripts/setup.sh

setup-tests:
	@scripts/setup.sh test
