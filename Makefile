PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint conformance monkey wheel bench docs

run: .venv/.run
	@$(BIN)/tca $(ARGS)

test: lint
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

conformance: .venv/.dev
	TCA_CONFORMANCE=1 $(BIN)/pytest -n auto tests/formats/test_library.py

monkey: .venv/.dev
	TCA_MONKEY=10000 $(BIN)/pytest -n auto tests/screens/test_monkey.py

wheel: $(BIN)/pip
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$scratch" .; \
	$(PYTHON) -m venv "$$scratch/env"; cd "$$scratch"; env/bin/pip install --quiet ./*.whl; \
	env/bin/tca run acorn --steps 5206 | grep 'population  *633'; \
	env/bin/tca-screensaver --setup tmux | grep -F env/bin/tca-screensaver

docs: .venv/.dev
	$(BIN)/python -m docs.generate

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.run
