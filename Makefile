PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --no-compile --constraint requirements.lock
# What pip would do, but on every core. As there, a library's file that does not compile is no fault.
COMPILE := $(BIN)/python -m compileall -qq -j 0 .venv/lib tensortutor/app tensortutor/grader || true
ASSET_SOURCES := package-lock.json scripts/bundle.js \
	$(shell find tensortutor/templates -type f ! -name '*.html')

.PHONY: run install test lint bench assets lock system-packages

# make run ARGS="--port 9000"
run: install
	$(BIN)/tensortutor serve $(ARGS)

install: .venv/.installed

# make test ARGS=tests/grader
test: .venv/.installed-dev system-packages
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m scripts.typecheck
	$(BIN)/lint-imports

bench: .venv/.installed-dev system-packages assets
	$(BIN)/python -m bench $(ARGS)

assets: .venv/.installed-dev
	$(BIN)/python scripts/build_assets.py

# Records what .venv holds. Upgrade a package there first.
lock: .venv/.installed-dev
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

system-packages: .venv/.installed-dev
	scripts/system_packages.sh test

$(BIN)/pip:
	PYTHON=$(PYTHON) scripts/system_packages.sh run
	$(PYTHON) -m venv .venv

# The default build of torch for Linux brings gigabytes of CUDA, which grading never uses.
# Where pip has been given a package source, that choice stands.
.venv/.torch: requirements.lock | $(BIN)/pip
	$(BIN)/pip config list | grep -E 'index-url|find-links|no-index' >/dev/null || \
		$(PIP_INSTALL) --no-deps --index-url https://download.pytorch.org/whl/cpu torch
	touch $@

# Installing bundles the styles and scripts, so a change to those installs again.
.venv/.installed: .venv/.torch pyproject.toml $(ASSET_SOURCES)
	@echo "Installing into .venv. The first time takes a few minutes."
	$(PIP_INSTALL) --editable .
	@$(COMPILE)
	touch $@

.venv/.installed-dev: .venv/.torch pyproject.toml
	@echo "Installing into .venv, with the test tools. The first time takes a few minutes."
	$(PIP_INSTALL) --editable '.[dev]'
	@$(COMPILE)
	touch $@ .venv/.installed
