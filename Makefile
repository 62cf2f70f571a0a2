PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
GENERATOR := .venv-proto/installed
KERNEL_FOLDERS := server/arena_games/kernel $(wildcard server/arena_games/*/kernel)
C_FILES := $(wildcard $(KERNEL_FOLDERS:%=%/*.[ch]))
C_WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow
PYTEST = OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile
QUICK_TESTS := -m 'not slow and not toolchain'
OLDEST_PYTHON ?= python3.11
# The newest that Ray has a wheel for.
NEWEST_PYTHON ?= python3.14
# Some pinned versions have no wheel for Intel macOS or Python 3.15.
PINS = $(shell $(PYTHON) -c 'import platform, sys; \
	sys.version_info < (3, 15) and (sys.platform, platform.machine()) != ("darwin", "x86_64") \
	and print("--constraint constraints.txt")')

.PHONY: run test test-slow test-versions test-oldest test-newest lint proto check-proto bench ladder soak soak-starts soak-uploads simulate judges compare-kernels fuzz constraints

run: $(INSTALLED)
	$(BIN)/tournament run league.yaml

test: $(INSTALLED)
	$(PYTEST) $(QUICK_TESTS)

# The other languages' builds, the slowest leagues, and earlier releases against this code.
test-slow: $(INSTALLED)
	$(PYTEST) -m 'slow or toolchain'

# The quick tests at both ends of what pyproject.toml allows, each in an environment of its own.
test-versions: test-oldest test-newest

test-oldest: BIN := .venv-oldest/bin
test-oldest:
	$(OLDEST_PYTHON) -m venv --clear .venv-oldest
	$(BIN)/python scripts/floors.py > .venv-oldest/floors.txt
	$(BIN)/pip install --quiet --constraint .venv-oldest/floors.txt --editable '.[dev]'
	$(PYTEST) $(QUICK_TESTS)

test-newest: BIN := .venv-newest/bin
test-newest:
	$(NEWEST_PYTHON) -m venv --clear .venv-newest
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(PYTEST) $(QUICK_TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	MYPYPATH=examples/kuhn_poker/src:examples/training $(BIN)/mypy \
		examples/kuhn_poker/src/kuhn_poker/*.py examples/training/train.py
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(C_FILES) testbed/*.c
	CFLAGS='$(C_WARNINGS) -Werror' $(BIN)/python -m arena_games.kernel

proto: $(GENERATOR)
	proto/generate.sh
	PATH="$(CURDIR)/.venv-proto/bin:$$PATH" examples/kuhn_poker/generate.sh

check-proto: proto
	cd proto && ../.venv-proto/bin/buf lint
	@test -z "$$(git status --porcelain -- '*_pb2*')" || \
		{ echo "The generated code is not current: commit what 'make proto' wrote."; exit 1; }

# The peers are optional: make bench FASTCHESS=path/to/fastchess KAGGLE_PYTHON=path/to/python
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(if $(FASTCHESS),--fastchess $(FASTCHESS)) \
		$(if $(KAGGLE_PYTHON),--kaggle-python $(KAGGLE_PYTHON)) $(PARTS)

ladder: $(INSTALLED)
	$(BIN)/tournament run benchmarks/ladder.yaml

soak: $(INSTALLED)
	$(BIN)/python -m benchmarks.kills

soak-starts: $(INSTALLED)
	$(BIN)/python -m benchmarks.starts

soak-uploads: $(INSTALLED)
	$(BIN)/python -m benchmarks.upload_kills

simulate: $(INSTALLED)
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.error_rates
	$(BIN)/python -m benchmarks.compare_matches
	$(BIN)/python -m benchmarks.ladder_pairing
	$(BIN)/python -m benchmarks.tuning

judges: $(INSTALLED)
	$(BIN)/python -m benchmarks.judges

# The kernels against the Python rules, and the referee with them against the referee without.
compare-kernels: $(INSTALLED)
	$(BIN)/python -m benchmarks.kernel_rules
	$(BIN)/python -m benchmarks.kernel_referee

# Ten minutes for each kernel's decoder. It needs clang.
fuzz: $(INSTALLED)
	$(BIN)/python -m benchmarks.fuzz

# Moves every pin to the newest version that pyproject.toml allows.
constraints:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

# The install compiles the kernels.
$(INSTALLED): pyproject.toml constraints.txt hatch_build.py $(C_FILES)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PINS) --editable '.[dev]'
	touch $@

$(GENERATOR): proto/requirements.txt
	$(PYTHON) -m venv .venv-proto
	.venv-proto/bin/pip install --quiet --requirement proto/requirements.txt
	touch $@
