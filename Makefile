TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
MAMPARO := $(TARGET)/release/mamparo
STUDIO := $(TARGET)/release/mamparo-studio
CONFORMANCE_DATA ?= ../shared
PYFAIR := $(TARGET)/tmp/pyfair
PEERS := $(TARGET)/tmp/peers
# Tests and benchmarks keep out of your own images and templates.
TEST_HOME := $(TARGET)/tmp/home
SETUP := setup --yes --engine qemu-emulated
CLIENTS := $(TARGET)/tmp/clients
# The studio's build script looks here before PATH.
export MAMPARO_NODE := $(CLIENTS)/node
WITH_NODE := PATH="$(CLIENTS)/node:$$PATH"
SHELL_SCRIPTS := .ci/run scripts/* packaging/build-deb packaging/debian/post*

# A shell starts background jobs with SIGINT ignored, and the tests would inherit that.
CARGO_TEST := env --default-signal cargo test --locked --no-fail-fast
PAGE_TESTS := cd studio/web && $(WITH_NODE) MAMPARO_STUDIO=$(TARGET)/debug/mamparo-studio npm test --silent --

.PHONY: demo test test-long soak lab conformance lint bench bench-sandbox bench-studio schema package
.PHONY: test-page test-fleet bench-lab bench-page
.PHONY: build compiler node page-node clients lint-all-but-clippy packages
.PHONY: all-targets e2e-build test-build test-image test-tools
ON_A_FLEET := MAMPARO_TEST_FLEET=1 $(CARGO_TEST) --test e2e --

demo: build
	$(MAMPARO) setup --yes
	$(MAMPARO) run -- python3 -c 'import os; print("Hello from Python, on Linux", os.uname().release)'
	$(STUDIO) exposure examples/company.yaml --fail linux/net

# The lab comes after the others: short of a core, its guests miss their deadlines.
test: test-tools
	$(CARGO_TEST) --tests
	$(ON_A_FLEET) serve::ports:: an_idempotency_key
	$(PAGE_TESTS)
	scripts/lab-suite $(TEST_HOME) short

test-page: compiler clients
	@scripts/need chromium
	cargo build --locked --package mamparo-studio
	$(PAGE_TESTS)

test-fleet: test-tools
	$(ON_A_FLEET) serve::
	$(CARGO_TEST) --test e2e -- --include-ignored fleet::

test-long: test-tools
	@scripts/need libreoffice-calc-nogui python3-uno
	$(CARGO_TEST) --tests -- --ignored at_length

soak: test-tools
	$(CARGO_TEST) --test e2e -- --ignored --nocapture soak::

lab: test-tools
	scripts/lab-suite $(TEST_HOME)

conformance: compiler page-node
	@scripts/need python3-jsonschema
	CONFORMANCE_DATA=$(abspath $(CONFORMANCE_DATA)) cargo test --locked --test conformance -- --nocapture \
		$(if $(wildcard $(CONFORMANCE_DATA)/data/schemas),--include-ignored)

lint: compiler node lint-all-but-clippy
	cargo clippy --locked --all-targets -- --deny warnings

lint-all-but-clippy: clients
	@scripts/need shellcheck pyflakes3
	cargo fmt --check
	shellcheck $(SHELL_SCRIPTS)
	pyflakes3 sandbox studio adapters/python
	cd adapters/js && $(WITH_NODE) npm run --silent lint
	cd studio/web && $(WITH_NODE) npm run --silent lint
	cd adapters/python && $(CLIENTS)/python/bin/mypy --cache-dir $(CLIENTS)/mypy mamparo_vercel

bench: bench-sandbox
	$(MAKE) bench-lab
	$(MAKE) bench-studio
	$(MAKE) bench-page

bench-sandbox: build clients
	@scripts/need runsc crun iproute2 busybox-static postgresql
	MAMPARO_HOME=$(TEST_HOME) $(MAMPARO) $(SETUP)
	cargo bench --locked --bench targets -- $(BENCH_PARTS)
	$(if $(BENCH_PARTS),,cargo bench --locked --bench denials)

bench-lab: packages build $(PEERS)/installed
	MAMPARO_HOME=$(TEST_HOME) $(MAMPARO) $(SETUP)
	PEERS_PYTHON=$(PEERS)/bin/python scripts/lab-bench $(TEST_HOME)

$(PEERS)/installed:
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet microsandbox==0.7.11 boxlite==0.10.8
	touch $@

bench-studio: $(PYFAIR)/installed compiler page-node
	@scripts/need time
	PYFAIR_PYTHON=$(PYFAIR)/bin/python cargo bench --locked --bench studio

bench-page: clients build
	@scripts/need chromium
	cd studio/web && $(WITH_NODE) MAMPARO_STUDIO=$(STUDIO) npm run --silent bench

$(PYFAIR)/installed:
	@scripts/need python3-venv
	python3 -m venv $(PYFAIR)
	$(PYFAIR)/bin/pip install --quiet pyfair==0.1a13
	touch $@

.PHONY: fuzz
FUZZ := $(TARGET)/tmp/fuzz
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard fuzz/fuzz_targets/*.rs)))
# Sanitizers need a nightly compiler, and the parsers have no `unsafe` for them to check.
FUZZ_BUILD := --sanitizer none --debug-assertions --no-cfg-fuzzing --codegen-units 16 --features libfuzzer

fuzz: export CARGO_PROFILE_RELEASE_OPT_LEVEL := 2
fuzz: export RUSTFLAGS := -Cdebuginfo=0 -Cstrip=none
fuzz: $(TARGET)/tmp/cargo-fuzz/bin/cargo-fuzz
	@scripts/need g++
	set -e; for target in $(FUZZ_TARGETS); do \
		mkdir -p $(FUZZ)/$$target/corpus; \
		FUZZ_SEEDS=$(FUZZ)/$$target/corpus $< run $(FUZZ_BUILD) $$target $(FUZZ)/$$target/corpus -- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=20 -artifact_prefix=$(FUZZ)/$$target/; \
	done

$(TARGET)/tmp/cargo-fuzz/bin/cargo-fuzz: | compiler
	cargo install --locked --debug --root $(TARGET)/tmp/cargo-fuzz cargo-fuzz@0.13.2

schema: build
	$(STUDIO) schema >docs/studio/estate.schema.json
	$(STUDIO) serve --openapi >docs/studio/openapi.json
	$(MAMPARO) serve --openapi >docs/openapi.json

package: export MAMPARO_WITHOUT_PAGE := 0
package: page-node build
	@scripts/need binutils
	packaging/build-deb $(TARGET)

build: compiler
	@if [ "$${MAMPARO_WITHOUT_PAGE:-0}" = 0 ] && ! scripts/need-node $(CLIENTS); then \
		echo "Leaving the studio's page out of this build; its command line is whole." >&2; \
		export MAMPARO_WITHOUT_PAGE=1; \
	fi; \
	set -x; cargo build --release --locked

compiler:
	@scripts/need gcc libc6-dev

# The tests need a later one than the page does.
node:
	@scripts/need-clients $(CLIENTS) node

page-node:
	@scripts/need-node $(CLIENTS)

clients: node
	@scripts/need-clients $(CLIENTS)

# This fetches all that the tests need, so that they themselves use no network.
test-tools: packages
	$(MAKE) --no-print-directory --jobs=2 clients test-build
	$(MAKE) --no-print-directory test-image

packages: compiler node
	@scripts/need qemu-system-x86 docker-registry skopeo erofs-utils iproute2 busybox-static git \
		python3-jsonschema python3-venv chromium postgresql curl
	@[ -x /usr/lib/qemu/virtiofsd ] || scripts/need virtiofsd

test-build:
	cargo test --locked --tests --no-run
	cargo build --locked --example hostile-agent

e2e-build:
	cargo build --locked --test e2e --example hostile-agent

all-targets:
	cargo test --locked --tests --test '*' --bench '*' --no-run

test-image:
	MAMPARO_HOME=$(TEST_HOME) $(TARGET)/debug/mamparo $(SETUP)
