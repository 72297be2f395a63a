PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow test-windows test-arm test-generic lint docs findings weights

demo: .venv/installed
	$(BIN)/tricksim run spardame -p heuristic -p random --games 100k --seed 1

# The tests start the command hundreds of times, so it gets bytecode even where Python writes none.
test test-slow: .venv/installed-dev
	$(BIN)/python -m compileall -q tricksim tricksim/_reports/ tricksim/_strategies/ simcore
	$(BIN)/pytest -q -n 2 --dist worksteal --durations 10 -m "$(if $(filter test,$@),not slow,slow)"

test-windows test-arm: test-%: .venv/installed-dev
	tests/other_systems/set_up_$*.sh
	$(BIN)/pytest -q tests/other_systems/checks.py -k test_$*

test-generic: .venv/installed-dev
	$(BIN)/pytest -q tests/other_systems/checks.py -k test_generic

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -c "from simcore.rules.printing import reference_page as p; print(p(), end='')" > docs/rule-keys.md

findings: .venv/installed
	$(BIN)/python -m benchmarks.findings

HEARTS := simcore/games/hearts/weights
SPADES := simcore/games/spades/weights
OH_HELL := simcore/games/oh_hell/weights
RUMMY := simcore/games/rummy/weights
# The file without its suffix, the weights to start from, the hands, and the rule sets.
train = $(BIN)/tricksim train $(4) --from $(2) --hands $(3) --seed 1 --out build/$(notdir $(1)) --force \
	&& cp build/$(notdir $(1))/player.npz $(1).npz

weights: .venv/installed
	$(call train,$(HEARTS)/hearts,scratch,10M,spardame hearts)
	$(call train,$(HEARTS)/hearts-points,$(HEARTS)/hearts.npz,1M,omnibus spardame-norsk spot-hearts)
	$(call train,$(HEARTS)/hearts-tables,$(HEARTS)/hearts.npz,600k,black-maria cancellation-hearts)
	$(call train,$(SPADES)/spades,scratch,10M,spades spades-plain $(SPADES)/no-blind-nil.toml)
	$(call train,$(SPADES)/spades-cards,$(SPADES)/spades.npz,1M,spades-jokers spades-jjd spades-jjdd spades-face-up)
	$(call train,$(SPADES)/spades-tables,$(SPADES)/spades.npz,1M,spades-solo spades-3p spades-6p)
	$(call train,$(SPADES)/spades-2p,$(SPADES)/spades.npz,600k,spades-2p)
	$(call train,$(SPADES)/spades-calls,$(SPADES)/spades.npz,1M,call-bridge call-break)
	$(call train,$(OH_HELL)/oh-hell,scratch,10M,oh-hell $(OH_HELL)/free-dealer.toml)
	$(call train,$(RUMMY)/rummy,scratch,4M,queen-of-spades mille)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) -e ".[dev]"
	touch $@ .venv/installed
