PYTHON ?= python3
BIN := .venv/bin
# The package as users get it, with the engine compiled. It is put ahead of the editable install.
COMPILED := .venv/compiled
WITH_COMPILED := PYTHONPATH=$(abspath $(COMPILED))
SOURCES := $(shell find floorflow importers netcore render samples -type f -not -name '*.pyc')
PYTEST := $(BIN)/pytest -q -n auto

.PHONY: demo test test-compiled test-no-compiler known-answers scaling lint benchmark docs clean

demo: .venv/installed
	$(BIN)/floorflow demo clinic -o out/clinic

test: .venv/installed
	$(PYTEST)

test-compiled: $(COMPILED)
	$(WITH_COMPILED) $(BIN)/floorflow --version | grep compiled
	$(WITH_COMPILED) $(PYTEST)
	for model in tests/examples/*.yaml samples/*/*.yaml; do \
		$(BIN)/floorflow run $$model --json > .venv/plain.json && \
		$(WITH_COMPILED) $(BIN)/floorflow run $$model --json | cmp - .venv/plain.json || exit 1; \
	done

test-no-compiler: .venv/installed
	rm -rf .venv/plain build
	CC=no-such-compiler $(BIN)/pip install --quiet --no-deps --target .venv/plain .
	PYTHONPATH=$(abspath .venv/plain) $(BIN)/floorflow --version | grep plain
	PYTHONPATH=$(abspath .venv/plain) $(BIN)/floorflow run tests/examples/escort.yaml | grep 292.5

known-answers: $(COMPILED)
	$(WITH_COMPILED) $(PYTEST) -m "full or not full" -rP tests/known_answers tests/simulation/test_known_answers.py

scaling: $(COMPILED)
	$(WITH_COMPILED) $(BIN)/python benchmarks/scaling.py

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

benchmark: $(COMPILED)
	$(BIN)/python benchmarks/compare.py --compiled $(COMPILED)

docs: .venv/installed
	$(BIN)/python docs/write_reference.py
	$(BIN)/floorflow render samples/clinic/clinic.yaml -o docs/clinic.gif --size 880x496 --seconds 10 --fps 20

clean:
	rm -rf .venv build out *.egg-info

.venv/installed: pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	touch $@

$(COMPILED): .venv/installed $(SOURCES)
	rm -rf $@ build
	$(BIN)/pip install --quiet --no-deps --target $@ .
