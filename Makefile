PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-oldest lint generated benchmarks error-rates

demo: .venv/.installed
	$(BIN)/reportgen build examples/knapsack/knapsack.yaml

test: .venv/.installed-test
	$(BIN)/python -m pytest -q -n auto --dist loadfile

# Keeps the lower bounds in pyproject.toml true. Old libraries have wheels for Python 3.11 and 3.12.
test-oldest:
	$(PYTHON) -m venv --clear build/oldest
	sed -n 's/^.*"\([a-z][a-z0-9.-]*\)>=\([0-9.]*\)".*$$/\1==\2/p' pyproject.toml > build/oldest/pins.txt
	build/oldest/bin/python -m pip install --quiet --constraint build/oldest/pins.txt --editable '.[test]'
	build/oldest/bin/python -m pytest -q -n auto --dist loadfile

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for script in examples/*/run.py; do $(BIN)/mypy $$script || exit; done

generated: .venv/.installed-test
	$(BIN)/reportgen schema > specs/spec.schema.json
	$(BIN)/python docs/spec_tables.py
	$(BIN)/python -m reportgen.writers.formulas
	$(BIN)/python -m tests.test_reference_prose

benchmarks: .venv/.installed-peers
	$(BIN)/python -m benchmarks.speed

error-rates: .venv/.installed
	$(BIN)/python -m benchmarks.error_rates

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.PRECIOUS: .venv/.installed-%
.venv/.installed-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
