# Each target sets up .venv on first use. Name another Python with: make run PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test notebooks lint install-check

run: .venv/run.ready
	$(BIN)/streamlit run app.py

test: .venv/dev.ready
	$(BIN)/python -m pytest

notebooks: .venv/notebooks.ready
	$(BIN)/jupyter lab notebooks/1-the-paper.ipynb

lint: .venv/dev.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install-check: .venv/dev.ready
	$(BIN)/python .ci/check_install.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kbvec needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/run.ready: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/%.ready: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e '.[$*]'
	touch $@
