PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PROTOC := $(BIN)/python -m grpc_tools.protoc -Iproto
stubs_in = $(PROTOC) --python_out=$(1) --pyi_out=$(1) proto/cohortsim/v1/*.proto && \
	$(PROTOC) --grpc_python_out=$(1) proto/cohortsim/v1/*services.proto

.PHONY: demo test check check-deploy bench up down format stubs pins

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,drive,local,services]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/cohortsim demo --out out/demo

test: $(INSTALLED)
	$(BIN)/pytest

check: $(INSTALLED) check-deploy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(call stubs_in,$$fresh) && \
		diff -r -x __init__.py -x __pycache__ $$fresh/cohortsim/v1 libs/cohortsim/v1

check-deploy: export PATH := $(CURDIR)/.tools/bin:$(PATH)
check-deploy:
	.ci/tools
	buf lint proto
	helm lint --strict charts/cohortsim
	helm lint --strict charts/cohortsim --values charts/cohortsim/ci/everything-values.yaml
	COHORTSIM_TOKEN=lint docker-compose --file deploy/compose.yaml config --quiet
	promtool check config deploy/observability/prometheus.yml
	promtool test rules deploy/observability/alerts-test.yaml

# A benchmark that misses its aim exits with 1, and the rest still run.
bench: $(INSTALLED)
	@test -d "$(DATA)/cpack-c" || { echo "usage: make bench DATA=FOLDER, which holds cpack-c and openbookqa" >&2; exit 2; }
	$(BIN)/pip install --quiet --upgrade --no-deps --target out/edusim EduSim==0.0.2 gym gym-notices
	$(BIN)/pip install --quiet --upgrade --target out/edusim longling networkx
	status=0; for benchmark in \
		"cohort_programs $(DATA)/cpack-c" \
		"environment_speed $(DATA)/cpack-c out/edusim" \
		"model_cost $(DATA)/cpack-c" \
		"services $(DATA)/cpack-c" \
		"scaling libs/cohortsim/sample/python-basics learners" \
		"cac_scale $(DATA)/openbookqa" \
		"interfaces $(DATA)/cpack-c $(DATA)/openbookqa/train.jsonl"; \
	do echo "== $$benchmark"; $(BIN)/python -m loadtests.$$benchmark || status=1; done; exit $$status

up down: $(INSTALLED)
	$(BIN)/python -m deploy.stack $@

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

stubs: $(INSTALLED)
	$(call stubs_in,libs)

pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		pyproject.toml -o constraints.txt
