PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint conformance bench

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
