PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/installed
	$(BIN)/tricksim run spardame -p heuristic -p random --games 100k --seed 1

# The tests start the command hundreds of times, so it gets bytecode even where Python writes none.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q cli.py tricksim reports simcore strategies
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -c "from simcore.rules.printing import reference_page as p; print(p(), end='')" > docs/rule-keys.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) -e ".[dev]"
	touch $@ .venv/installed
