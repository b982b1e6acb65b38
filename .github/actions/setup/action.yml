name: Set up
description: Python, and the project in .venv with PyTorch's CPU build.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        cache: pip
        cache-dependency-path: constraints.txt
    - run: make cpu-torch install
      shell: bash
