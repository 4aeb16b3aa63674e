PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
AGENTS := .agents/node_modules/.bin

.PHONY: run test test-agents lint

run: .venv/.run
	@$(BIN)/hqbot run

test: lint
	$(BIN)/pytest -q -n auto

test-agents: .venv/.dev .agents/.installed
	$(BIN)/pytest -q -m agents

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.run: pyproject.toml constraints.txt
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
