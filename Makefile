# Everything runs in .venv, which is built on demand from the lock file, unless the conda
# environment from environment.yml is active. `make PY=/path/to/python ...` picks another.
PYTHON ?= python3
UV := uv==0.13.15

HAS_TOOLS := import importlib.util as u; \
	all(map(u.find_spec, "numba papermill nbval xdist mypy".split())) and print("yes")
ifneq ($(CONDA_PREFIX),)
ifeq ($(shell "$$CONDA_PREFIX/bin/python" -c '$(HAS_TOOLS)' 2>/dev/null),yes)
PY := $(CONDA_PREFIX)/bin/python
endif
endif
ifndef PY
PY := .venv/bin/python
READY := .venv/.ready
endif
# A virtual environment stops working if its folder is moved or renamed, so .ready holds its place.
ifneq ($(shell [ "$$(cat .venv/.ready 2>/dev/null)" = "$$(pwd -P)" ] || echo elsewhere),)
.PHONY: .venv/.ready
endif
RUN := "$(PY)" -m
PYTEST := $(RUN) pytest -n auto --maxprocesses 8 --dist worksteal -p no:nbval
# ONLY reaches the shell as a variable, so that it is never read as a command.
export ONLY
# The last file that tools/movies.py writes stands for them all.
MOVIES := build/movies/drinking_bird.png

# Install the project with some extras. The lock file pins every version, for every extra.
# uv takes seconds; pip is the fallback, since only it reads a site's pip configuration.
comma := ,
locked = .venv/bin/python -m uv pip install --quiet --compile-bytecode --python .venv/bin/python \
	-c requirements.lock -e ".[$(1)]" || .venv/bin/python -m pip install -c requirements.lock -e ".[$(1)]"
install = @$(if $(READY),$(locked),$(RUN) pip install --quiet --prefer-binary -e ".[$(1)]")

.DEFAULT_GOAL := help
.PHONY: help figures check notebooks lab test exercises sweep lint test-browser movies article site dist-check bench soak lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile
	@echo "ONLY= picks notebooks: a name such as fig05, or paper, toys, beyond or measure."

figures: $(READY) ## Rebuild whatever is out of date in figures/ (ONLY=)
	@$(RUN) trampoline_lib.cli figures $$ONLY
	@"$(PY)" tools/readmes.py
	@echo "Last digits differ between computers. To see if yours agree: make check$${ONLY:+ ONLY=\"$$ONLY\"}"

check: $(READY) ## Rebuild in a temporary folder, and compare with the committed figures (ONLY=)
	@"$(PY)" tools/check.py $$ONLY

notebooks: $(READY) ## Run the notebooks and store their outputs in them (ONLY=)
	@$(RUN) trampoline_lib.cli refresh $$ONLY
	@"$(PY)" tools/readmes.py

lab: $(READY) ## Open the notebooks in JupyterLab
	JUPYTER_PREFER_ENV_PATH=1 $(RUN) jupyterlab notebooks

test: $(READY) ## Run the unit tests, and every notebook against its stored outputs (ONLY=)
	$(PYTEST) --only="$$ONLY"

exercises: $(READY) ## Check every exercise's answer against what its notebook prints (ONLY=)
	"$(PY)" tools/sweep.py --exercises $$ONLY

sweep: $(READY) ## Run the notebooks at the ends of their ranges, and check the exercises (ONLY=)
	"$(PY)" tools/sweep.py $$ONLY

lint: $(READY) ## Check the code with ruff and mypy
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

test-browser: site ## Use the site, and the playground in JupyterLab, in headless Chromium or Chrome
	$(call install,browser)
	$(RUN) pytest tests/browser

movies: $(MOVIES) ## Make the movies in build/movies, and the README's GIF
	"$(PY)" tools/movies.py gif

$(MOVIES): $(READY) tools/movies.py $(wildcard trampoline_lib/*.py trampoline_lib/*/*.py)
	$(call install,movies)
	"$(PY)" tools/movies.py

article: $(READY) ## Build the replication report, build/article.pdf, from figures/
	$(call install,article)
	"$(PY)" tools/article.py

site: $(MOVIES) article ## Build the web site in build/site (needs npm once, for MathJax and Pyodide)
	$(call install,site)
	"$(PY)" tools/build_site.py

dist-check: .venv/.ready ## Rebuild every figure from a wheel, and from git, outside the checkout
	.venv/bin/python tools/dist_check.py

bench: $(READY) ## Time the library beside its peers (a few minutes; needs a C compiler)
	$(call install,bench)
	"$(PY)" benchmarks/compare.py
	"$(PY)" benchmarks/profile_step.py
	"$(PY)" benchmarks/work_precision.py build/work_precision.png

soak: $(READY) ## Run the stress tests at full size, the slow tests of compiling, and Dask (5 to 15 minutes)
	$(call install,dask)
	$(PYTEST) --soak -rP

lock: .venv/.ready ## Bring requirements.lock into line with pyproject.toml
	.venv/bin/python -m uv pip compile --quiet --universal --python-version 3.11 --all-extras --only-binary heyoka \
		--no-header --no-annotate pyproject.toml -o requirements.lock

.venv/.ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.13 ...")'
	@if [ -s $@ ] && [ "$$(cat $@)" != "$$(pwd -P)" ]; then rm -r .venv; fi
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet $(UV)
	$(call locked,lab$(comma)test)
	pwd -P > $@
