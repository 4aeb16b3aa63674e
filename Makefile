# The system's python3 is often too old (macOS, Ubuntu 22.04), with a newer one beside it.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
  $$name -c '$(NEW_ENOUGH)' 2>/dev/null && { echo $$name; exit; }; done; echo python3)
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
AGENTS := .agents/node_modules/.bin

.PHONY: run test test-agents test-install lint soak bench pictures

run: .venv/.run
	@$(BIN)/hqbot run

test: lint
	$(BIN)/pytest -q -n auto

test-agents: .venv/.dev .agents/.installed
	$(BIN)/pytest -q -m agents

test-install: .venv/.dev
	$(BIN)/pytest -q -m install

soak: .venv/.dev
	$(BIN)/python -m tests.soak

bench: .venv/.dev
	$(BIN)/python -m tests.bench

pictures: .venv/.dev
	$(BIN)/python -m tests.pictures

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.run: pyproject.toml constraints.txt
	@$(PYTHON) -c '$(NEW_ENOUGH)' || \
	  { echo "hqbot needs Python 3.11 or later, and '$(PYTHON)' is not. Name one: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/.dev: .venv/.run
	$(PIP) --editable '.[dev]'
	@touch $@

# Claude Code is a stub until its install script has run, so each client is started once.
.agents/.installed: tests/rigs/agents/package.json
	mkdir -p .agents/home
	cp $< .agents/
	npm install --prefix .agents --no-package-lock --no-audit --no-fund
	env -i PATH="$$PATH" HOME="$(CURDIR)/.agents/home" $(AGENTS)/claude --version
	env -i PATH="$$PATH" HOME="$(CURDIR)/.agents/home" $(AGENTS)/codex --version
	@touch $@
