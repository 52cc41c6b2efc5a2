# Every target brings what it needs. Python 3.11+ and make are all that must be there.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/uv)
BIN := .venv/bin
WITH_NODE := $(BIN)/python scripts/with_node.py
NPM := $(WITH_NODE) npm --prefix frontend
SIDE_BY_SIDE := $(MAKE) --no-print-directory --jobs 2
MODULES := frontend/node_modules/.package-lock.json
WEB := functions/banyan_app/web/index.html
WEB_SOURCES := $(shell find frontend/* -name node_modules -prune -o ! -name openapi.json ! -name schema.d.ts -print)

# Many container images set this. Every server that a test starts would then compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

# uv.lock names PyPI's own addresses, so with a mirror the same pins and digests are installed by name instead.
ifdef UV_DEFAULT_INDEX
install = $(UV) venv --quiet --allow-existing && $(UV) export --quiet --frozen $(1) | $(UV) pip install --requirement -
else
install = $(UV) sync --frozen --inexact $(1)
endif

.PHONY: help run test test-embedder test-faults test-home-assistant test-image test-ocr test-voice-image test-web
.PHONY: lint check-python check-web format web bench pictures schema api-types env dev-env chromium
.DEFAULT_GOAL := help

help: ## List the targets
	@grep -h '^[a-z-]*:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{ printf "%-21s%s\n", $$1, $$2 }'

run: env $(WEB) ## Start Banyan. Options go in ARGS, as in ARGS="--port 9000"
	@exec $(BIN)/banyan serve $(ARGS)

test: dev-env api-types $(WEB) chromium ## Lint, then run every default test
	@$(SIDE_BY_SIDE) check-python check-web test-web
	$(WITH_NODE) $(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

test-home-assistant: dev-env ## Test against a real Home Assistant (Linux; downloads 800 MB)
	$(BIN)/pytest -m optional tests/home

test-image: dev-env ## Run the Dockerfile's steps and its server, without Docker
	$(WITH_NODE) $(BIN)/pytest -m optional tests/container

test-voice-image: dev-env $(WEB) ## Run the voice container's steps and handler, without Docker
	$(WITH_NODE) $(BIN)/pytest -m optional tests/voice tests/channels/test_speech.py

test-embedder: dev-env ## Test the built-in embedder on its real weights (downloads 470 MB)
	$(BIN)/pytest -m optional tests/search

test-ocr: dev-env ## Read photos of price lists with RapidOCR (downloads 100 MB; needs a Chinese font)
	$(BIN)/pytest -m optional tests/knowledge

test-faults: dev-env ## Fuzz every route, and break the server during 2,000 turns
	$(BIN)/pytest -m optional -s tests/faults $(ARGS)

lint: dev-env api-types ## Check style, types and the direction of imports
	@$(SIDE_BY_SIDE) check-python check-web

check-python:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_types.py

check-web:
	$(NPM) run lint
	$(NPM) run typecheck

test-web:
	$(NPM) run test

format: dev-env $(MODULES) ## Format the code
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(NPM) run format

web: $(WEB) ## Build the web app

bench: dev-env $(WEB) ## Run the benchmarks, or those named in BENCHMARKS, and write their table
	$(BIN)/python -m tests.benchmarks --write $(BENCHMARKS)

pictures: dev-env $(WEB) chromium ## Walk the guides, or those named in ARGS, and take the manual's pictures
	$(BIN)/python -m tests.manual $(ARGS)

schema: env ## Rewrite migrations/schema.sql from the migrations
	$(BIN)/python scripts/dump_schema.py

api-types: env $(MODULES) ## Generate the web app's API types from the routes
	$(BIN)/python -m banyan_app.openapi > frontend/openapi.json
	$(NPM) run generate

env: $(UV)
	@$(call install,--no-dev)

dev-env: $(UV)
	@$(call install,--all-extras)

chromium: dev-env
	@scripts/ensure_chromium.sh

.tools/uv:
	$(PYTHON) scripts/fetch_uv.py $@

$(MODULES): frontend/package-lock.json | env
	$(NPM) ci --no-audit --no-fund

$(WEB): $(MODULES) $(WEB_SOURCES)
	$(NPM) run build

-include infra_cdk/aws.mk
