PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PROTOC := $(BIN)/python -m grpc_tools.protoc -Iproto $(wildcard proto/cohortsim/v1/*.proto)

.PHONY: demo test check bench format stubs pins

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,local]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/cohortsim demo --out out/demo

test: $(INSTALLED)
	$(BIN)/pytest

check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(PROTOC) --python_out=$$fresh --pyi_out=$$fresh && \
		diff -r -x __init__.py -x __pycache__ $$fresh/cohortsim/v1 libs/cohortsim/v1

bench: $(INSTALLED)
	$(BIN)/python -m loadtests.model_cost $(or $(COURSE),libs/cohortsim/sample/python-basics)

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

stubs: $(INSTALLED)
	$(PROTOC) --python_out=libs --pyi_out=libs

pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		pyproject.toml -o constraints.txt
