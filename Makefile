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

# Training goes on from the networks of these commits. The first had learned the presets alone.
PRESETS_ONLY := 3159765
EARLIER_SPADES := c3d212e
# A preset that is named several times is played so many times as often.
HEARTS := $(foreach n,1 2 3 4,spardame hearts) \
	omnibus spardame-norsk spot-hearts black-maria cancellation-hearts
SPADES := $(foreach n,1 2 3 4 5,spades) $(foreach n,1 2 3 4 5 6 7 8,spades-plain) \
	spades-jokers spades-jjd spades-jjdd spades-face-up spades-6p
SOLO := spades-solo spades-solo spades-solo spades-3p spades-3p call-bridge call-break call-break
TRAIN := $(BIN)/tricksim train --force

# The arguments are the game, the name of its files, the commit and the file to start from,
# the presets, the options of the long training, and those of each of its three branches.
define networks
	mkdir -p build/$(2)
	git show $(subst :,:simcore/games/$(1)/weights/,$(3)).npz > build/$(2)/start.npz
	$(TRAIN) $(4) --from build/$(2)/start.npz $(5) --seed 1 --out build/$(2)/0
	for n in 1 2 3; do \
		$(TRAIN) $(4) --from build/$(2)/0/player.npz $(6) --seed 1$$n --out build/$(2)/$$n \
		&& cp build/$(2)/$$n/player.npz simcore/games/$(1)/weights/$(2)-$$n.npz || exit 1; \
	done
endef

weights: .venv/installed
	$(call networks,hearts,hearts,$(PRESETS_ONLY):hearts,$(HEARTS),--hands 16M --house-rules 8,--hands 1M --house-rules 2)
	$(call networks,spades,spades,$(EARLIER_SPADES):spades-1,$(SPADES),--hands 30M --house-rules 4,--hands 1M --house-rules 2)
	$(call networks,spades,spades-solo,$(EARLIER_SPADES):spades-1,$(SOLO),--hands 10M --house-rules 4,--hands 500k --house-rules 2)
	$(call networks,spades,spades-2p,$(EARLIER_SPADES):spades-2p-1,spades-2p,--hands 2M --house-rules 4,--hands 200k --house-rules 2)
	$(call networks,oh_hell,oh_hell,$(PRESETS_ONLY):oh_hell,oh-hell,--hands 8M --house-rules 8,--hands 600k --house-rules 4)
	$(call networks,rummy,rummy,$(PRESETS_ONLY):rummy,queen-of-spades mille,--hands 3M --house-rules 6,--hands 300k --house-rules 4)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) -e ".[dev]"
	touch $@ .venv/installed
