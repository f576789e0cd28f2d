PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The rig and the tests start `pitwatch` by name.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: help demo test lint try-install constraints

help:
	@echo "make demo         play a simulated table and serve its pit screen (ARGS='--port 9000')"
	@echo "make test         run the tests (ARGS='tests/pit -x', or ARGS='-n 4' for four at a time)"
	@echo "make lint         check style, types and the direction of imports"
	@echo "make try-install  install, upgrade and remove in a scratch root (needs root)"
	@echo "make constraints  pin new dependencies in constraints.txt (ARGS=--upgrade renews every pin)"

demo: $(VENV)/installed-run
	@$(BIN)/pitwatch-rig demo $(ARGS)

test: $(VENV)/installed-test
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

try-install: $(VENV)/installed-test
	$(BIN)/python -m pytest tests/install/scratch_root.py $(ARGS)

# uv resolves for every Python from 3.11 up at once, which pip cannot.
constraints: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--quiet --no-annotate --custom-compile-command "make constraints" --output-file constraints.txt $(ARGS)

$(VENV)/installed-test: EXTRAS := [test]
$(VENV)/installed-lint: EXTRAS := [lint]
$(VENV)/installed-run $(VENV)/installed-test $(VENV)/installed-lint: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Pitwatch$(EXTRAS) into $(VENV)"
	@$(INSTALL) --constraint constraints.txt --editable ".$(EXTRAS)"
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>/dev/null || { \
		echo "Pitwatch needs Python 3.11 or later, but '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)"; \
		echo "Install a newer one and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.13"; exit 1; } >&2
	@$(PYTHON) -m venv $(VENV) || { \
		echo "Could not make $(VENV). On Debian or Raspberry Pi OS: sudo apt install python3-venv"; exit 1; } >&2
