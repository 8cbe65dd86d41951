# Each target takes further options in ARGS, as in: make gate ARGS='--hakorune ./head --base ./base'
HAKOFUZZ = cargo run --release --locked --bin hakofuzz --
TIME ?= 8h
FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?= differential source mir_json joinir_json

.PHONY: build install fuzz test gate suite nightly bench libfuzzer mutants

build:
	cargo build --release --locked

install:
	cargo install --locked --path harness

fuzz:
	$(HAKOFUZZ) run $(ARGS)

test:
	cargo test --workspace --locked

gate:
	$(HAKOFUZZ) gate $(ARGS)

# Needs ARGS='--hakorune BIN --coverage BIN'.
suite:
	$(HAKOFUZZ) distil --out harness/suite/distilled.toml $(ARGS)

nightly:
	$(HAKOFUZZ) run --time $(TIME) $(ARGS)

bench:
	cargo bench --locked --bench stages --bench commands -- $(ARGS)

# The readers start from our own programs, in each of the three formats.
libfuzzer:
	cargo fuzz --version || cargo install --locked cargo-fuzz
	mkdir -p $(addprefix fuzz/corpus/,source mir_json joinir_json)
	cp corpus/*.hako generate/idioms/*.hako fuzz/corpus/source
	set -e; for file in corpus/*.hako; do \
	  $(HAKOFUZZ) lower $$file --emit mir-json > fuzz/corpus/mir_json/$${file##*/}; \
	  $(HAKOFUZZ) lower $$file --emit joinir-json | head -n 1 > fuzz/corpus/joinir_json/$${file##*/}; \
	done
	set -e; for target in $(FUZZ_TARGETS); do \
	  cargo fuzz run --sanitizer none $$target -- -max_total_time=$(FUZZ_SECONDS) $(ARGS); \
	done

# A short `run` is the only test. The faults are left out, since they are wrong on purpose.
mutants:
	cargo mutants --version || cargo install --locked cargo-mutants
	cargo mutants --package hakofuzz-lowering --exclude '**/faults/**' --test-package hakofuzz \
	  --cargo-arg=--test=short_run --timeout 30 $(ARGS)
