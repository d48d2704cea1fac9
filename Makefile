# `make` lists the targets. ARGS="..." passes options to a target's command.
PYTHON ?= python3
BIN := .venv/bin
PINS := .ci/constraints.txt
READY := .venv/.ready
CALC := $(BIN)/lightning-calc
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TORCH := $(shell grep '^torch==' $(PINS))
OLDEST := .venv/oldest
TEST_TOOLS := build|hatchling|hypothesis|playwright|pytest
WORD_SETS := dolphin draw alg514 svamp stories
ROUNDS := first second third
COMBINED_SETS := $(WORD_SETS) dolphin-dev gsm8k-programs math23k-en school-small
FIRST_WRITTEN := algebra applications contrasts everyday formulas grades numbers phrases sentences stories textbook topics worksheets
SECOND_WRITTEN := course primary puzzles questions
QUICKSTART := runs/quickstart-$(shell date +%Y%m%d-%H%M%S)

.DEFAULT_GOAL := help
.PHONY: help setup quickstart demo data test test-tutor test-oldest lint format probability-model arithmetic-model mathematics-model \
	general-model tutor-model panel guesser word-base word-model word-experiment article tables bench dashboard sync

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z%-]+:.*## / {printf "  %-20s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: $(READY) ## Create .venv with the pinned packages

# On Linux, PyPI's torch brings gigabytes of CUDA libraries. Without a GPU, take the CPU build:
# from pip's own sources if they have it, and otherwise from PyTorch's index.
$(READY): pyproject.toml $(PINS)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@if [ "$$(uname)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1; then \
		echo "No GPU: installing the CPU build of torch"; \
		$(PIP) --no-deps '$(TORCH)+cpu' 2>/dev/null || \
		$(PIP) --no-deps '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu; \
	fi
	$(PIP) --constraint $(PINS) --editable '.[dev,dashboard,demo,pretrained,remote,serve]'
	@touch $@

quickstart: $(READY) data/probability/manifest.json ## Generate data, train, test and solve a few questions
	$(CALC) fit --config quickstart --run_dir $(QUICKSTART)
	$(CALC) test --ckpt_path $(QUICKSTART) --run_dir $(QUICKSTART)/test
	@$(CALC) solve --model $(QUICKSTART) \
		"Calculate prob of sequence jppx when four letters picked without replacement from {x: 3, j: 1, p: 5}." \
		"Calculate prob of picking 2 b and 2 d when four letters picked without replacement from dbbbjbbd." \
		"Two letters picked without replacement from yyyykkoykkyoyyokyyy. What is prob of sequence ko?"
	@printf '\nAsk your own: %s solve --model %s "..."\n' $(CALC) $(QUICKSTART)

demo: $(READY) ## Serve a page on which to try the models, at http://127.0.0.1:7860
	$(CALC) demo $(ARGS)

data: data-probability data-arithmetic $(WORD_SETS:%=data-%) data-gsm8k ## Make the data sets of the main recipes

data-probability: ## Generate the probability problems into data/probability
data-arithmetic: ## Generate sums and differences into data/arithmetic
data-school: ## Generate school problems, from grade 3 to first algebra, into data/school
data-mathematics: ## Generate all 56 modules of the Mathematics Dataset into data/mathematics
data-worked: ## Check the model-written worked solutions, and put them into data/worked
data-people: ## Collect validation problems that people wrote, from six public sets, into data/people
data-dolphin: ## Fetch Dolphin18K T6; also data-draw, data-alg514, data-svamp, data-gsm8k, data-aqua. DATA_SOURCE=dir replaces downloading
data-%: $(READY) ## Make any data set that `python -m data_gen --help` lists
	$(BIN)/python -m data_gen $* $(ARGS)

data/%/manifest.json: | $(READY)
	$(BIN)/python -m data_gen $*

probability-model: $(READY) data/probability-varied/manifest.json ## Train the bundled model again, into models/probability
	$(CALC) fit --config probability --run_dir runs/probability --ckpt_path last
	$(CALC) export runs/probability models/probability

arithmetic-model: $(READY) data/arithmetic/manifest.json ## The same for the bundled arithmetic model
	$(CALC) fit --config arithmetic --run_dir runs/arithmetic --ckpt_path last
	$(CALC) export runs/arithmetic models/arithmetic

mathematics-model: $(READY) data/mathematics/manifest.json ## The same for the bundled mathematics model
	$(CALC) fit --config mathematics --run_dir runs/mathematics --ckpt_path last
	$(CALC) export runs/mathematics models/mathematics

data/school-first/manifest.json: | $(READY)
	$(BIN)/python -m data_gen school --written $(FIRST_WRITTEN) --train 2500 --out data/school-first

data/school-second/manifest.json: | $(READY)
	$(BIN)/python -m data_gen school --written $(SECOND_WRITTEN) --train 600 --seed 1 --out data/school-second

general-model: $(READY) data/school-first/manifest.json data/school-second/manifest.json data/declining/manifest.json data/people/manifest.json ## The same for the bundled general model; downloads its base
	$(CALC) fit --config general-base --run_dir runs/general-base --ckpt_path last
	$(CALC) fit --config general --run_dir runs/general --ckpt_path last
	$(CALC) fit --config general-last --run_dir runs/general-last --ckpt_path last
	$(CALC) export runs/general-last models/general --half --calibrate data/people --wrong 0.05

data/worked-first/manifest.json: | $(READY)
	$(BIN)/python -m data_gen worked --round 1 --out data/worked-first

data/worked-second/manifest.json: | $(READY)
	$(BIN)/python -m data_gen worked --round 2 --out data/worked-second

data/worked-third/manifest.json: | $(READY)
	$(BIN)/python -m data_gen worked --round 3 --out data/worked-third

tutor-model: $(READY) $(ROUNDS:%=data/worked-%/manifest.json) data/people/manifest.json ## The same for the bundled tutor; downloads 3.4 GB, and needs 16 GB of memory
	$(CALC) fit --config tutor-base --run_dir runs/tutor-base --ckpt_path last
	$(CALC) fit --config tutor-second --run_dir runs/tutor-second --ckpt_path last
	$(CALC) fit --config tutor --run_dir runs/tutor --ckpt_path last
	$(CALC) export runs/tutor models/tutor --half --calibrate data/people --wrong 0.05

panel: $(READY) data/panel/manifest.json ## Measure the panel of `auto` on validation problems; ARGS=--write stores its weights
	$(BIN)/python benchmarks/panel.py hear first general equations samples
	$(BIN)/python benchmarks/panel.py fit $(ARGS)

guesser: $(READY) ## Train the bundled guesser again, which speeds up language models
	$(BIN)/python benchmarks/guesser.py

word-base: $(READY) $(WORD_SETS:%=data/%/manifest.json) ## Train the first stage of the word problem recipes
	$(CALC) fit --config word-base --run_dir runs/word-base --ckpt_path last

word-model: word-base ## Train a word problem model on the public sets, into models/word
	$(CALC) fit --config word-model --run_dir runs/word-model --ckpt_path last
	$(CALC) export runs/word-model models/word

data/school-small/manifest.json: | $(READY)
	$(BIN)/python -m data_gen school --train 2500 --out data/school-small

word-experiment: $(READY) $(COMBINED_SETS:%=data/%/manifest.json) ## Train, combine and test word problem models, into runs/combined
	$(BIN)/python benchmarks/word_runs.py $(ARGS)
	$(BIN)/python benchmarks/word_tables.py

article: $(READY) ## Make the runs of the article's table, into runs/article; ARGS=--help lists further ones
	$(BIN)/python benchmarks/article_runs.py $(ARGS)

tables: $(READY) ## Rebuild the article's table in docs/publications.md from runs/article
	$(BIN)/python benchmarks/article_tables.py

bench: $(READY) .venv/deepmind/.ready ## Measure speed and memory beside the peers; ARGS=--help lists the parts
	$(PIP) --constraint $(PINS) --editable '.[bench]'
	$(BIN)/python benchmarks/speed.py $(ARGS)
	$(if $(ARGS),,$(BIN)/python benchmarks/serving.py)

# DeepMind's generator breaks on current SymPy and NumPy, and that NumPy needs Python 3.11 or older.
.venv/deepmind/.ready: | $(READY)
	$(PYTHON) -m venv .venv/deepmind
	.venv/deepmind/bin/pip install --quiet mathematics-dataset==1.0.1 sympy==1.4 'numpy<1.24'
	@touch $@

dashboard: $(READY) ## Save a W&B workspace; ARGS=--dry-run lists its panels
	$(CALC) dashboard $(ARGS)

sync: $(READY) ## Upload the offline W&B runs under runs/
	@[ -n "$$(find runs -name 'offline-run-*' 2>/dev/null)" ] || { echo "error: runs/ holds no offline runs" >&2; exit 1; }
	find runs -type d -name 'offline-run-*' -prune -exec $(BIN)/wandb sync $(ARGS) {} +

test: lint ## Run the linters and the tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

test-tutor: $(READY) ## Test the bundled tutor and its panel; downloads 4.2 GB
	TEST_TUTOR=1 $(BIN)/pytest tests/inference/test_tutor.py $(ARGS)

# The test tools have no lower bounds, so they are installed afterwards, at their pinned versions.
test-oldest: $(READY) ## Run the tests on the lowest versions that pyproject.toml allows; downloads about 3 GB
	$(PIP) uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct --upgrade \
		--requirement pyproject.toml --extra dashboard --extra pretrained --editable .
	$(BIN)/uv pip install --quiet --python $(OLDEST) $$(grep -E '^($(TEST_TOOLS))==' $(PINS))
	$(OLDEST)/bin/python -m pytest $(ARGS)

lint: $(READY) ## Check style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(READY) ## Format the code
	$(BIN)/ruff check --fix --select I .
	$(BIN)/ruff format .
