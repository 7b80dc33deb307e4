# Each target builds the virtual environment that it needs, and does so again when pyproject.toml changes.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: verify test test-long lint wheel-test lowest-test clean

verify: $(VENV)/installed
	$(BIN)/lemmata verify $(ARGS)

test: $(VENV)/installed-dev
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest -n 2 $(ARGS)

test-long:
	LEMMATA_PROFILE=long $(MAKE) test

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy benchmarks
	$(BIN)/lint-imports

wheel-test: $(VENV)/pyvenv.cfg
	PYTHON="$(BIN)/python" .ci/wheel-test

lowest-test: $(VENV)/pyvenv.cfg
	PYTHON="$(BIN)/python" .ci/lowest-test

clean:
	rm -rf .venv build dist

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lemmata needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,federated]'
	touch $@ $(VENV)/installed
