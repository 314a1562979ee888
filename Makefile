PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test test-install test-clients test-image lint benchmark openapi constraints

run: .venv/.run  ## Serve on SQLite. ARGS go to `facespan serve`.
	$(BIN)/facespan serve $(ARGS)

test: .venv/.test  ## ARGS go to pytest.
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-install: .venv/.test  ## Install without pins on the oldest and the newest Python.
	$(BIN)/pytest tests/installed.py

test-clients: .venv/.test node_modules/.ready  ## Generate and run a Java and a TypeScript client.
	$(BIN)/pytest tests/generated/clients.py

test-image: .venv/.test  ## Build the Dockerfile without Docker, and use the image. Needs root.
	$(BIN)/pytest tests/image.py

lint: .venv/.test node_modules/.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

benchmark: .venv/.test .venv-deepface/.ready  ## Time every feature; see docs/reference/benchmarks.md.
	$(INSTALL) --group benchmark
	$(BIN)/python -m benchmarks.speed $(ARGS)

openapi: .venv/.test
	$(BIN)/python -m tests.api.test_openapi

constraints: .venv/.run  ## Pin what pyproject.toml asks for. ARGS=--upgrade moves the pins.
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--group dev --group benchmark --no-header --no-annotate -o constraints.txt $(ARGS)

node_modules/.ready: package.json
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

.venv-deepface/.ready:
	$(PYTHON) -m venv .venv-deepface
	.venv-deepface/bin/python -m pip install --quiet "deepface[api]==0.0.103"
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(INSTALL) --editable ".[heic,ray]" --group dev
	$(INSTALL) --no-deps compreface-sdk==0.6.0  # It pins a requests-toolbelt that no longer imports.
	touch $@ .venv/.run
