PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
TORCH := .venv/.torch
WORKERS ?= auto
# The tests of the site share one worker and are over a fifth of the work, so more than four would gain little.
PYTEST := $(BIN)/pytest -n $(WORKERS) --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

# Without bytecode, each of the tests' kernels and processes would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
# On Linux, keep freed memory and take it in large pages. Page faults are slow in a virtual machine.
MALLOC := glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:glibc.malloc.mmap_threshold=0x2000000
test quick pytest: export GLIBC_TUNABLES ?= $(MALLOC):glibc.malloc.trim_threshold=0x40000000

.PHONY: book test quick setup lint style types pytest format benchmarks requirements

book: $(READY)  ## rerun every chapter, and build _build/html
	$(BIN)/gamesbook refresh
	$(BIN)/gamesbook build --out _build/html

test: $(TORCH) style  ## lint, then type-check beside pytest and nbval
	$(MAKE) --no-print-directory --jobs 2 types pytest

quick: style  ## lint, and the tests that are not marked slow
	$(PYTEST) -m "not slow"

setup: $(READY)  ## create .venv from the pinned requirements

lint: style types

style: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(TORCH)
	$(BIN)/mypy

pytest: $(TORCH)
	$(PYTEST)

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

benchmarks: $(READY)
	$(BIN)/python benchmarks/search.py
	$(BIN)/python benchmarks/standings.py
	$(BIN)/python benchmarks/proof.py
	$(BIN)/python benchmarks/limits_of_proofs.py
	$(BIN)/python benchmarks/equilibrium.py
	$(BIN)/python benchmarks/scan.py
	$(BIN)/python benchmarks/risk.py
	$(BIN)/python benchmarks/ladder.py
	$(BIN)/python benchmarks/boards.py
	$(BIN)/python benchmarks/intrinsics.py
	$(BIN)/python benchmarks/halite.py
	$(BIN)/python benchmarks/limits_of_games.py

requirements: $(READY)  ## pin again, after editing pyproject.toml
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--custom-compile-command "make requirements" --output-file requirements.txt

$(READY): requirements.txt requirements-oracle.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'gamesbook needs Python 3.11 or newer: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements-oracle.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# The book needs no PyTorch, so only the checks install it.
$(TORCH): $(READY) requirements-train.txt
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --requirement requirements-train.txt
	touch $@
