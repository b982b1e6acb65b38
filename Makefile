PYTHON ?= python3
VENV_PYTHON := .venv/bin/python

.PHONY: run test lint

run: .venv/installed
	@$(VENV_PYTHON) -m bench task=mudra model=gamnet
	@$(VENV_PYTHON) -m bench report

test: .venv/installed
	$(VENV_PYTHON) -m pytest

lint: .venv/installed
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "Python 3.11 to 3.13 is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(VENV_PYTHON) -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
