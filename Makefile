PYTHON ?= python3
VENV_PYTHON := .venv/bin/python
BENCH := $(VENV_PYTHON) -m bench
PAPER ?= gamnet
ACCELERATOR ?= cpu
# Each linter runs from PATH if it is there, and else from its makers' image.
IN_DOCKER := docker run --rm --volume "$(CURDIR):/repo:ro" --workdir /repo
ACTIONLINT ?= $(or $(shell command -v actionlint),$(IN_DOCKER) rhysd/actionlint:1.7.7)
HADOLINT ?= $(or $(shell command -v hadolint),$(IN_DOCKER) hadolint/hadolint:v2.12.0 hadolint)

.PHONY: cpu-torch install run test lint lint-packaging wheel image site results reports picture check-reports rerun drift fresh-site reproduce

run: install
	@$(BENCH) task=mudra model=gamnet
	@$(BENCH) report

test: install
	$(VENV_PYTHON) -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: install
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy

lint-packaging:
	$(ACTIONLINT)
	$(HADOLINT) Dockerfile

wheel: install
	$(VENV_PYTHON) -m hatchling build --target wheel

image:
	docker build --build-arg ACCELERATOR=$(ACCELERATOR) --tag gesture-bench:$(ACCELERATOR) .
	docker run --rm gesture-bench:$(ACCELERATOR) data=rendered data.performers=8 budget=smoke

site: install
	$(BENCH) report reports/records --out site --public

results: install
	PYTHON=$(VENV_PYTHON) reports/sweeps.sh $(PARTS)
	$(BENCH) promote outputs/results

reports: site
	cp site/README.md reports/README.md

picture: site
	chromium --headless --no-sandbox --hide-scrollbars --disable-background-networking --window-size=1280,830 \
		--screenshot=reports/leaderboard.png site/index.html

check-reports: site
	@diff reports/README.md site/README.md || { echo "reports/README.md is stale. Run: make reports"; exit 1; }

reproduce: rerun fresh-site drift

rerun: install
	$(BENCH) -m 'experiment=glob($(PAPER)-*)' output_dir=outputs/$(PAPER)

fresh-site: install
	$(BENCH) report outputs/$(PAPER) reports/records --out outputs/$(PAPER)-site --public

drift: install
	$(BENCH) drift outputs/$(PAPER)

# On Linux, PyPI's PyTorch brings several gigabytes of CUDA. To do without, make this first.
cpu-torch:
	$(PYTHON) -m venv .venv
	$(VENV_PYTHON) -m pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu --no-deps torch torchvision

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "Python 3.11 to 3.13 is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(VENV_PYTHON) -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
