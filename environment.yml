name: trampoline
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy>=2.0
  - scipy>=1.13
  - matplotlib-base>=3.9
  - numba>=0.60
  - ipython>=8
  - ipykernel>=6.29
  - nbformat>=5.10
  - papermill>=2.6
  - ipywidgets>=8.1
  - pillow>=10
  - pyyaml>=6
  - click>=8.1
  - charset-normalizer>=3.3
  - filelock>=3.13
  - jupyterlab>=4.2
  - pytest>=8
  - pytest-xdist>=3.6
  - nbval>=0.11
  - ruff>=0.8
  - mypy>=1.13
  - pip
  - pip:
      - -e .
