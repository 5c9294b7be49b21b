PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Many tests wait for a terminal, so there is one more worker than there are cores.
WORKERS = $(shell $(PYTHON) -c "from tca.sim.jit.cores import cores; print(cores() + 1)")
PYTEST = pytest -n $(WORKERS) --dist worksteal
PRESSES ?= 10000
export OPENBLAS_NUM_THREADS = 1

.PHONY: run test lint kernels oldest conformance monkey wheel bench pages docs

run: $(VENV)/.run
	@$(BIN)/tca $(ARGS)

test: lint
	@$(BIN)/python -m compileall -q tca screensaver # Once, and not in each program that a test starts.
	$(BIN)/$(PYTEST) --quick $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

kernels: $(VENV)/.dev
	$(BIN)/pytest -n auto tests/sim/jit/test_compiling.py tests/sim/continuous/test_fields.py tests/sim/jit/test_jit.py tests/files/test_python_rules.py tests/released

# All the tests again, the long ones too, with each dependency at the lowest version that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/^ *"\([a-z]*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > .venv-oldest/lowest.txt
	.venv-oldest/bin/pip install --quiet --constraint .venv-oldest/lowest.txt --editable '.[dev]'
	NUMBA_CACHE_DIR=$(CURDIR)/.venv-oldest/kernels .venv-oldest/bin/$(PYTEST) $(ARGS)

# The long tests, and every sweep in full.
conformance: $(VENV)/.dev
	TCA_CONFORMANCE=1 $(BIN)/$(PYTEST) -m "long or sweep" $(ARGS)

monkey: $(VENV)/.dev
	TCA_MONKEY=$(PRESSES) $(BIN)/pytest -n auto -k monkey tests/screens

wheel: $(BIN)/pip
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$scratch" .; \
	$(PYTHON) -m venv "$$scratch/env"; cd "$$scratch"; env/bin/pip install --quiet ./*.whl; \
	env/bin/tca run acorn --steps 5206 | grep 'population  *633'; \
	env/bin/tca-screensaver --setup tmux | grep -F env/bin/tca-screensaver

# The manual's generated pages, without their pictures.
pages: $(VENV)/.dev
	$(BIN)/python -m docs.generate --text

docs: $(VENV)/.dev
	$(BIN)/python -m docs.generate

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.run
